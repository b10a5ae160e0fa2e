/* A zone's record, and the seam between using segments and finding more of them. */
#ifndef SNUG_ZONE_CORE_H
#define SNUG_ZONE_CORE_H

#include "segment.h"
#include "watch.h"

/* How a zone on the heap grows. One in a buffer has none, so firmware links none of this. */
struct zone_growth {
    /* Serves a valid request from any segment, or from a new one. */
    void *(*alloc)(snug_zone *zone, size_t align, size_t size);
    /* The only segment that could hold `address`, or NULL. */
    struct segment *(*find)(const snug_zone *zone, const void *address);
    /* Each segment in turn, then NULL. */
    struct segment *(*at)(const snug_zone *zone, size_t index);
    /* Hears that a segment has lost its last block. */
    void (*emptied)(snug_zone *zone, struct segment *segment);
    void (*destroy)(snug_zone *zone);
};

struct snug_zone {
    struct segment *current; /* tried first; on the heap, it may be NULL */
    struct segment *fast;    /* the same, but NULL under a checker */
    size_t held;
    const struct zone_growth *growth;
    struct watch *watch;
};

static inline void zone_enter(snug_zone *zone, struct segment *segment)
{
    zone->current = segment;
    zone->fast = watching(zone->watch) ? NULL : segment;
}

/* What follows each block. */
static inline size_t zone_gap(const snug_zone *zone)
{
    return watching(zone->watch) && zone->growth ? WATCH_GAP : 0;
}

/* These bracket every use of a segment but the fast paths', since holes are off limits. */
static inline void zone_look_away(const snug_zone *zone)
{
    if (watching(zone->watch))
        watch_look_away();
    (void)zone;
}

static inline void zone_look_back(const snug_zone *zone)
{
    if (watching(zone->watch))
        watch_look_back();
    (void)zone;
}

#endif
