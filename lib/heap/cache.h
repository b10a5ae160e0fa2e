/* A thread's cache: the stacks that the fast paths use, and the policy that sizes, fills and
 * empties them. Only its thread changes a cache; others may peek at its stacks. */
#ifndef SNUG_CACHE_H
#define SNUG_CACHE_H

#include "heap/size_class.h"
#include "heap/span.h"

struct bin {
    uint16_t capacity; /* the stack's blocks and its room together */
    uint16_t flushed;  /* blocks handed back since the last miss; saturates */
    uint16_t fetched;  /* blocks fetched since the last overflow; saturates */
    bool is_open;
};

struct cache {
    struct snug_stacks stacks;
    struct bin bins[LAST_CLASS + 1];
    size_t grown_bytes; /* capacity beyond the usual, over all classes */
    size_t refusals;    /* times that growth was refused since room was last made */
};

/* Fills an empty stack from its class's slabs, as central_take does. False if it got nothing.
 * The stacks of the whole cache may grow by `budget` bytes. */
bool cache_refill(struct cache *cache, size_t size_class, size_t budget, struct span *fresh);

/* Makes room in a full stack. False if the class is not cached at present. */
bool cache_make_room(struct cache *cache, size_t size_class, size_t budget);

/* Hands back every block of this class and the larger ones. */
void cache_drain(struct cache *cache, size_t first_class);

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
