/* Lets any thread empty any cache. Call with no lock held. */
#ifndef SNUG_DRAIN_H
#define SNUG_DRAIN_H

#include "heap/caches/cache.h"

/* The blocks that one ordinary call may hand back on others' behalf. */
enum { DRAIN_QUOTA = 32768 };

void drain_reopen(struct cache *cache);

/* Takes the lock of the calling thread's own cache, opens its gate and meets any request. */
static inline void drain_lock_own(struct cache *cache)
{
    lock_acquire(&cache->lock);
    if (SNUG_UNLIKELY(cache->closed_in != 0 || cache->drain_to != NO_REQUEST))
        drain_reopen(cache);
}

enum drain_scope {
    DRAIN_ALL,
    DRAIN_IDLE,     /* all, and the stacks unused since the last call with this scope go whole */
    DRAIN_OWN_IDLE, /* the same, but it looks for such stacks only in the caller's cache */
    DRAIN_ASKED,    /* only those with an earlier request */
};

enum drain_outcome {
    DRAIN_DONE, /* or left to the owners, where the kernel has no barrier */
    DRAIN_MET_BUSY_OWNER,
    DRAIN_OUT_OF_QUOTA,
};

/* Asks caches to shrink each stack to `bytes`, and meets all requests as far as `quota` blocks go.
 */
enum drain_outcome drain_caches(enum drain_scope scope, size_t bytes, size_t quota);

/* The bytes in the stacks that no request covers; a recent answer. */
size_t drain_cached_bytes(void);

/* Whether any cache has this block. */
bool drain_finds(size_t size_class, const void *block);

#endif
