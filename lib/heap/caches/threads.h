/* Gives each thread a cache when it first needs one. When the thread ends, its cache waits, blocks
 * and all, for the next; until then it is like that of a thread that sleeps. */
#ifndef SNUG_THREADS_H
#define SNUG_THREADS_H

#include "heap/caches/cache.h"

#include <pthread.h>

struct threads {
    struct lock lock;
    struct list caches;
    struct cache *unowned; /* the most recently used first */
    size_t count;          /* of caches */
    size_t owned_count;    /* may be read without the lock */
    size_t processors;     /* the same; 0 until there is a second thread */
    size_t next_sweep;     /* the owned count at which to look for dead threads */
    size_t threads_in[SHARDS];
    size_t cache_bytes; /* of address space, for each */
    pthread_key_t key;
    bool has_key;
};

PROCESS_WIDE extern struct threads snug_private_threads;
static struct threads *const threads = &snug_private_threads;

/* What a thread without a cache sees. Its gate is never open. */
PROCESS_WIDE extern struct snug_stacks snug_private_no_stacks;

void threads_start(void);

/* This thread's cache, or NULL if it has none. */
static inline struct cache *threads_own_cache(void)
{
    return snug_private_stacks == &snug_private_no_stacks ? nullptr
                                                          : (struct cache *)snug_private_stacks;
}

/* NULL if this thread is to go without: it is ending, memory is short or the heap is observed. */
struct cache *threads_create_cache(void);

/* The shard that the calling thread should use now: its own, until threads outnumber processors.
 * Then those on one processor share, since more shards would only strand more free blocks.
 * Call with no lock held. */
size_t threads_shard(const struct cache *cache);

/* With the lock held: every cache. Start with NULL; ends with NULL. */
static inline struct cache *threads_next_cache(const struct cache *cache)
{
    char *entry = cache ? list_next(&cache->entry.link) : list_first(&threads->caches);
    return entry ? (struct cache *)(entry - offsetof(struct cache, entry)) : nullptr;
}

/* Finds the threads that ended without notice. */
void threads_sweep(void);

/* Unmaps the caches that have neither an owner nor any blocks. */
void threads_unmap_empty(void);

/* For the child of a fork, with every lock held. */
void threads_forget_others(void);

#endif
