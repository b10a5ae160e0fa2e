/* An arena's record, and the seam between carving a chunk and finding more of them. */
#ifndef SNUG_ARENA_CORE_H
#define SNUG_ARENA_CORE_H

#include "watch.h"

#include <snug/arena.h>

/* How an arena on the heap grows. One in a buffer has none, so firmware links none of this. */
struct arena_growth {
    /* Serves a valid request that the current chunk cannot. */
    void *(*alloc)(snug_arena *arena, size_t align, size_t size);
    /* Whether `block` is alone in the newest chunk, and that has room for it at `footprint`. */
    bool (*fits_alone)(const snug_arena *arena, const char *block, size_t footprint);
    /* Drops the newest chunks until the arena's depth is `depth`. */
    void (*unwind)(snug_arena *arena, size_t depth);
    void (*destroy)(snug_arena *arena);
};

struct snug_arena {
    struct snug_arena_window window;
    char *base, *end; /* of the current chunk: base <= window.next <= window.end <= end */
    size_t held;
    const struct arena_growth *growth;
    struct watch *watch;
};

static inline size_t arena_gap(const snug_arena *arena)
{
    return watching(arena->watch) && arena->growth ? WATCH_GAP : 0;
}

/* What a block takes, but for the padding that aligns it. `size` is at most PTRDIFF_MAX. */
static inline size_t arena_footprint(const snug_arena *arena, size_t size)
{
    return SNUG_ALIGN_UP(SNUG_ARENA_ALIGN, size ? size : 1) + arena_gap(arena);
}

static inline void arena_seek(snug_arena *arena, char *next)
{
    arena->window.next = next;
    arena->window.end = watching(arena->watch) ? next : arena->end;
}

/* Makes the chunk current, and empty. */
static inline void arena_enter(snug_arena *arena, char *base, size_t size)
{
    arena->base = base + arena_gap(arena);
    arena->end = base + size;
    arena_seek(arena, arena->base);
}

#endif
