/* When a thread's stacks are filled and emptied, and by how much. */
#ifndef SNUG_CACHE_H
#define SNUG_CACHE_H

#include "heap/caches/stack.h"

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

/* May look at another thread's cache, and then gives a recent answer. */
size_t cache_bytes(const struct cache *cache);

#endif
