/* A thread's cache is a stack of free blocks per class. This is how blocks move between a stack and
 * the slabs; cache.c says when. Only its thread changes a cache, but others may peek. */
#ifndef SNUG_STACK_H
#define SNUG_STACK_H

#include "heap/records/size_class.h"
#include "heap/records/span.h"

enum { LARGEST_BATCH = 256 };

struct bin {
    uint16_t capacity; /* the stack's blocks and its room together */
    uint16_t flushed;  /* blocks handed back since the last miss; saturates */
    uint16_t fetched;  /* blocks fetched since the last overflow; saturates */
    uint8_t last_top;  /* a hash of the stack's top when cache_shed_idle last looked */
    bool is_open;
};

struct cache {
    struct snug_stacks stacks;
    struct bin bins[LAST_CLASS + 1];
    size_t shard;

    size_t flushed_bytes; /* since the last miss in any class */
    ptrdiff_t outflow;    /* bytes flushed less bytes fetched, and not yet told to the process */
    size_t squeeze;       /* what each stack may pin while the heap shrinks, or 0 */

    size_t grown_bytes; /* capacity beyond the usual, over all classes */
    unsigned wishes;    /* to grow */
    unsigned refusals;  /* of those, for lack of budget */
    uint32_t wishes_timed_at;
    bool misses_often;
};

/* Fills an empty stack with up to a batch, as central_take does, and returns how many it got. A
 * stack may get one block beyond its capacity, for the caller to pop at once. */
size_t stack_fill(struct cache *cache, size_t size_class, size_t count, struct span *fresh);

/* Hands back blocks until at most `keep` remain, and returns what central_put does. */
size_t stack_flush(struct cache *cache, size_t size_class, size_t keep);

/* Hands back the blocks that no longer fit. */
void stack_set_capacity(struct cache *cache, size_t size_class, size_t capacity);

/* These two may look at another thread's cache, and then give a recent answer. */

static inline size_t stack_count(const struct cache *cache, size_t size_class)
{
    return excess(SNUG_PEEK(cache->bins[size_class].capacity),
                  SNUG_PEEK(cache->stacks.room[size_class]));
}

bool stack_holds(const struct cache *cache, size_t size_class, const void *block);

#endif
