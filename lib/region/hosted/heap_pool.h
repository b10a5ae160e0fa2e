/* The record of a pool on the heap. Its fresh slots come from the runs that a trim left idle, then
 * from the chunks that it has not entered, then from new chunks. */
#ifndef SNUG_HEAP_POOL_H
#define SNUG_HEAP_POOL_H

#include "region/hosted/chunk_table.h"
#include "region/pool_core.h"

#include <snug/heap.h>

/* Free slots that are on no list, since a link in one would bring its page back. */
struct idle_run {
    char *first;
    size_t slots;
    size_t released; /* bytes */
};

struct heap_pool {
    alignas(2 * SNUG_CACHE_LINE) struct chunk *oldest;
    struct chunk *newest;
    struct chunk *unentered; /* the first not entered since the last reset or trim */
    struct chunk_table chunks;
    size_t align;
    size_t limit;
    /* On an odd cache line, so that it never shares a cache set with the links of aligned slots. */
    alignas(SNUG_CACHE_LINE) snug_pool core;
    struct idle_run *idle;
    size_t idle_count, next_idle;
    size_t idle_bytes; /* taken from the heap for that array */
    size_t released;   /* in the runs from next_idle on */
};

static inline struct heap_pool *heap_pool_of(const snug_pool *core)
{
    return (void *)((uintptr_t)core - offsetof(struct heap_pool, core));
}

static inline void heap_pool_forget_idle(struct heap_pool *pool)
{
    if (!pool->idle)
        return;
    snug_free(pool->idle);
    pool->core.held += pool->released - pool->idle_bytes;
    pool->idle = nullptr;
    pool->idle_count = pool->next_idle = pool->idle_bytes = pool->released = 0;
}

#endif
