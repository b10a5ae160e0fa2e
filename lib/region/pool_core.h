/* A pool's record, and the seam between handing out a run of slots and finding more of them. */
#ifndef SNUG_POOL_CORE_H
#define SNUG_POOL_CORE_H

#include "watch.h"

#include <snug/pool.h>

/* How a pool on the heap grows. One in a buffer has none, so firmware links none of this. */
struct pool_growth {
    /* Enters the next run of slots, which it adds if need be. */
    bool (*advance)(snug_pool *pool);
    /* Adds a run of at least `slots`. */
    bool (*extend)(snug_pool *pool, size_t slots);
    /* Makes the first run the next. */
    void (*restart)(snug_pool *pool);
    bool (*owns)(const snug_pool *pool, const void *address);
    void (*destroy)(snug_pool *pool);
};

struct snug_pool {
    struct snug_pool_window window;
    size_t size;  /* of a slot, as asked for */
    size_t gap;   /* before each run and at the end of each stride; only when watched on the heap */
    size_t total; /* slots in all runs */
    size_t taken; /* in the runs entered since the last reset; when watched, just the live ones */
    size_t held;
    char *first; /* slot of a buffer */
    const struct pool_growth *growth;
    struct watch *watch;
};

/* 0, with errno set, if no such slot can exist. */
size_t pool_stride(size_t align, size_t size);

/* Whether one of the run's slots starts at `address`. */
static inline bool pool_run_has(const snug_pool *pool, const char *first, size_t slots,
                                const void *address)
{
    size_t offset = (size_t)((uintptr_t)address - (uintptr_t)first);
    return offset / pool->window.stride < slots && offset % pool->window.stride == 0;
}

/* Counts a new run of slots, and lets the inline free accept them. */
void pool_add_run(snug_pool *pool, const char *first, size_t slots);

/* Makes a run the source of fresh slots. */
void pool_enter_run(snug_pool *pool, char *first, size_t slots);

#endif
