/* A thread's cache: the stacks that the fast paths use, and the policy that sizes, fills and
 * empties them. Only its thread changes a cache; others may peek at its stacks. */
#ifndef SNUG_CACHE_H
#define SNUG_CACHE_H

#include "heap/size_class.h"
#include "heap/span.h"
#include "platform/shared.h"

#include <stdatomic.h>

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
    size_t grown_bytes;   /* capacity beyond the usual, over all classes */
    size_t flushed_bytes; /* since the last miss in any class */
    unsigned wishes;      /* to grow */
    unsigned refusals;    /* of those, for lack of budget */
    uint32_t wishes_timed_at;
    bool misses_often;
};

/* No thread can reach another's blocks, so what all caches together grow by is bounded. */
struct cache_budget {
    atomic_size_t grown_bytes;
    atomic_size_t caches; /* that share it */
};

PROCESS_WIDE extern struct cache_budget snug_private_cache_budget;

/* Fills an empty stack from its class's slabs, as central_take does. False if it got nothing. */
bool cache_refill(struct cache *cache, size_t size_class, struct span *fresh);

/* Makes room in a full stack. False if the class is not cached at present. */
bool cache_make_room(struct cache *cache, size_t size_class);

/* Hands back the blocks that hold much memory: large ones, and those of classes that have plenty of
 * free blocks, where they may be all that keeps a slab from being empty. */
void cache_shed(struct cache *cache);

/* Empties and shrinks the stacks that seem not to have changed since the last call. */
void cache_shed_idle(struct cache *cache);

/* Hands back every block and forgets how the cache was used. */
void cache_reset(struct cache *cache);

/* These may look at another thread's cache, and then give a recent answer. */

static inline size_t cache_count(const struct cache *cache, size_t size_class)
{
    return excess(SNUG_PEEK(cache->bins[size_class].capacity),
                  SNUG_PEEK(cache->stacks.room[size_class]));
}

size_t cache_bytes(const struct cache *cache);
bool cache_holds(const struct cache *cache, size_t size_class, const void *block);

#endif
