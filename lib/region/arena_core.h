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
    /* Drops the chunks that came at `depth` or later. */
    void (*unwind)(snug_arena *arena, size_t depth);
    void (*destroy)(snug_arena *arena);
};

/* A call to make at a rewind. It lies in the arena, among the blocks. */
struct cleanup {
    struct cleanup *older;
    void (*run)(void *data);
    void *data;
    size_t depth;       /* the arena's, before this came */
    struct room *rooms; /* their root; here, since the arena's record has no word left */
};

/* SNUG_ARENA_OVERHEAD is compiled into programs, so this cannot grow. */
struct snug_arena {
    struct snug_arena_window window;
    char *base, *end;         /* of the current chunk: base <= window.next <= window.end <= end */
    struct cleanup *cleanups; /* the newest */
    struct watch *watch;
    bool grows;           /* and so is the start of a growing_arena */
    unsigned char margin; /* if not: the bytes of its buffer that are outside the chunk */
};

struct growing_arena {
    snug_arena core;
    const struct arena_growth *growth;
    size_t held;
};

static inline const struct growing_arena *arena_growing(const snug_arena *arena)
{
    return (const struct growing_arena *)arena;
}

static inline size_t arena_gap(const snug_arena *arena)
{
    return watching(arena->watch) && arena->grows ? WATCH_GAP : 0;
}

/* Room for a record of the arena's own, which counts as padding. */
static inline void *arena_alloc_record(snug_arena *arena, size_t size)
{
    void *record = snug_arena_alloc(arena, size);
    if (record)
        arena->window.padding += size;
    return record;
}

/* Marks tell older cleanups from newer by depth, since a block that shrinks moves `next` back. */
static inline void arena_push_cleanup(snug_arena *arena, struct cleanup *cleanup,
                                      void (*run)(void *), void *data)
{
    cleanup->older = arena->cleanups;
    cleanup->run = run;
    cleanup->data = data;
    cleanup->depth = arena->window.depth++;
    cleanup->rooms = arena->cleanups ? arena->cleanups->rooms : NULL;
    arena->cleanups = cleanup;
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
