/* How many blocks each stack may hold. No thread can reach another's stacks, so these limits are
 * also what a sleeping thread can keep from the rest of the process. */
#ifndef SNUG_CAPACITY_H
#define SNUG_CAPACITY_H

#include "heap/caches/stack.h"
#include "platform/shared.h"

#include <stdatomic.h>

struct capacity_budget {
    atomic_size_t grown_bytes; /* of all caches */
    atomic_size_t caches;      /* changed under the threads' lock */
};

PROCESS_WIDE extern struct capacity_budget snug_private_capacity_budget;
static struct capacity_budget *const budget = &snug_private_capacity_budget;

/* 32 KiB of blocks, up to a batch. That is none of the large ones. */
static inline size_t capacity_usual(size_t size_class)
{
    return min_size(size_class_blocks_in(size_class, 32 * KIB), LARGEST_BATCH);
}

void capacity_set(struct cache *cache, size_t size_class, size_t capacity);

/* For a stack that has to fetch again the `more` blocks that it handed back. May do nothing. */
void capacity_grow(struct cache *cache, size_t size_class, size_t more);

/* Leaves each grown stack this many quarters of its capacity, or the usual if that is more. */
void capacity_shrink(struct cache *cache, size_t quarters);

/* Gives up what the cache was allowed only while it was the process's only one. */
void capacity_share(struct cache *cache);

#endif
