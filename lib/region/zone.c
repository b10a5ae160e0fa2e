/* A zone's calls, on its segments, of which a caller's buffer has just one. */
#include "buffer.h"
#include "host.h"
#include "segment_holes.h"
#include "zone_core.h"

#define NOT_A_BLOCK "not a live block of this zone, or freed twice"

snug_zone *snug_zone_create_in(void *buffer, size_t bytes)
{
    struct buffer_layout layout;
    if (!buffer_divide(buffer, bytes, sizeof(snug_zone), GRANULE, GRANULE, &layout) ||
        bytes > SEGMENT_MOST_BYTES || layout.room - GRANULE < segment_overhead(layout.room))
        return host_no_memory();

    struct watch *watch = watch_start_in_buffer(buffer, bytes);
    snug_zone *zone = layout.record;
    zone->held = bytes;
    zone->growth = NULL;
    zone->watch = watch;
    zone_enter(zone, segment_create(layout.base, layout.room));
    if (watching(watch))
        watch_add_buffer(watch, layout.base + segment_overhead(layout.room),
                         layout.room - segment_overhead(layout.room));
    return zone;
}

void snug_zone_destroy(snug_zone *zone)
{
    if (zone && zone->growth)
        zone->growth->destroy(zone);
    else if (zone && watching(zone->watch))
        watch_stop(zone->watch);
}

static size_t footprint_for(const snug_zone *zone, size_t size)
{
    return (size ? size : 1) + zone_gap(zone);
}

__attribute__((noinline)) static void *alloc_slow(snug_zone *zone, size_t align, size_t size)
{
    if (size > PTRDIFF_MAX)
        return host_no_memory();
    zone_look_away(zone);
    void *block = zone->growth ? zone->growth->alloc(zone, align, footprint_for(zone, size))
                               : segment_alloc(zone->current, align, size);
    zone_look_back(zone);
    if (block && watching(zone->watch))
        watch_allocated(zone->watch, block, size);
    return block ? block : host_no_memory();
}

TOUCHES_HOLES void *snug_zone_alloc(snug_zone *zone, size_t size)
{
    void *block = SNUG_LIKELY(zone->fast) ? segment_try_alloc(zone->fast, size) : NULL;
    return SNUG_LIKELY(block) ? block : alloc_slow(zone, GRANULE, size);
}

void *snug_zone_aligned_alloc(snug_zone *zone, size_t align, size_t size)
{
    if (!snug_is_power_of_two(align))
        return host_bad_argument();
    if (align <= GRANULE)
        return snug_zone_alloc(zone, size);
    if (!zone->fast)
        return alloc_slow(zone, align, size);
    void *block = segment_alloc(zone->fast, align, size);
    return block ? block : zone->growth ? alloc_slow(zone, align, size) : host_no_memory();
}

void *snug_zone_aligned_calloc(snug_zone *zone, size_t align, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    void *block = snug_zone_aligned_alloc(zone, align, bytes);
    if (block)
        host_zero(block, bytes);
    return block;
}

void *snug_zone_calloc(snug_zone *zone, size_t count, size_t size)
{
    return snug_zone_aligned_calloc(zone, GRANULE, count, size);
}

struct found {
    struct segment *segment;
    size_t footprint; /* 0 unless the block is live */
    size_t size;      /* that the program may touch */
};

static inline void find(const snug_zone *zone, void *block, struct found *found)
{
    zone_look_away(zone);
    found->segment = zone->current;
    if (zone->growth && !(zone->current && segment_holds(zone->current, block)))
        found->segment = zone->growth->find(zone, block);
    found->size = found->footprint = found->segment ? segment_size(found->segment, block) : 0;
    zone_look_back(zone);
    if (watching(zone->watch) && found->footprint) {
        found->size -= zone_gap(zone);
        found->size = watch_size(block, found->size - GRANULE, found->size);
    }
}

static inline void find_live(const snug_zone *zone, void *block, struct found *found)
{
    find(zone, block, found);
    if (SNUG_LIKELY(found->footprint))
        return;
    if (watching(zone->watch))
        watch_report_bad_free(block);
    host_abort(NOT_A_BLOCK, block);
}

static TOUCHES_HOLES void free_in(snug_zone *zone, struct segment *segment, void *block)
{
    if (SNUG_UNLIKELY(!segment_free(segment, block)))
        host_abort(NOT_A_BLOCK, block);
    if (SNUG_UNLIKELY(segment->live == 0) && zone->growth)
        zone->growth->emptied(zone, segment);
}

__attribute__((noinline)) static void free_watched(snug_zone *zone, void *block)
{
    struct found found;
    find_live(zone, block, &found);
    watch_freed(zone->watch, block, found.footprint);
    zone_look_away(zone);
    free_in(zone, found.segment, block);
    zone_look_back(zone);
}

__attribute__((noinline)) static void free_elsewhere(snug_zone *zone, void *block)
{
    if (!block)
        return;
    if (watching(zone->watch)) {
        free_watched(zone, block);
        return;
    }
    struct segment *segment = zone->growth ? zone->growth->find(zone, block) : NULL;
    if (!segment)
        host_abort(NOT_A_BLOCK, block);
    /* Using the new hole next is faster, and fits tighter than staying in one segment. */
    zone_enter(zone, segment);
    free_in(zone, segment, block);
}

void snug_zone_free(snug_zone *zone, void *block)
{
    struct segment *segment = zone->fast;
    if (SNUG_LIKELY(segment && segment_holds(segment, block)))
        free_in(zone, segment, block);
    else
        free_elsewhere(zone, block);
}

static inline bool resize(snug_zone *zone, void *block, const struct found *found, size_t size)
{
    zone_look_away(zone);
    bool resized = size <= PTRDIFF_MAX && segment_resize(found->segment, block, found->footprint,
                                                         footprint_for(zone, size));
    zone_look_back(zone);
    if (resized && watching(zone->watch))
        watch_resized(zone->watch, block, found->size, size);
    return resized;
}

bool snug_zone_resize(snug_zone *zone, void *block, size_t size)
{
    if (!block)
        return false;
    struct found found;
    find_live(zone, block, &found);
    return resize(zone, block, &found, size);
}

void *snug_zone_aligned_realloc(snug_zone *zone, void *block, size_t align, size_t size)
{
    if (!block || !snug_is_power_of_two(align))
        return snug_zone_aligned_alloc(zone, align, size);
    if (size == 0) {
        snug_zone_free(zone, block);
        return NULL;
    }
    struct found found;
    find_live(zone, block, &found);
    if (snug_pointer_is_aligned(align, block) && resize(zone, block, &found, size))
        return block;

    void *moved = snug_zone_aligned_alloc(zone, align, size);
    if (moved) {
        host_copy(moved, block, found.size < size ? found.size : size);
        snug_zone_free(zone, block);
    }
    return moved;
}

void *snug_zone_realloc(snug_zone *zone, void *block, size_t size)
{
    return snug_zone_aligned_realloc(zone, block, GRANULE, size);
}

size_t snug_zone_size(const snug_zone *zone, const void *block)
{
    struct found found;
    void *start = (void *)(uintptr_t)block;
    find(zone, start, &found);
    size_t size = found.footprint ? found.footprint - zone_gap(zone) : 0;
    /* A checker holds the program to the size that it asked for, until it asks what it has. */
    if (watching(zone->watch) && size > found.size)
        watch_resized(zone->watch, start, found.size, size);
    return size;
}
