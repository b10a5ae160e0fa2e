/* Gives each thread a cache when it first needs one, and takes it back when the thread ends. */
#ifndef SNUG_THREADS_H
#define SNUG_THREADS_H

#include "heap/caches/cache.h"
#include "heap/slabs/central.h"
#include "platform/lock.h"

#include <pthread.h>

struct threads {
    struct lock lock;
    struct list running;
    struct list idle; /* empty caches that await a thread */
    size_t idle_count;
    size_t next_sweep; /* the running count at which to look for dead threads */
    size_t threads_in[SHARDS];
    size_t record_bytes;
    void (*after_exit)(void);
    pthread_key_t key;
    bool has_key;
    struct snug_stacks no_stacks; /* what a thread without a cache sees; stays all zero */
};

PROCESS_WIDE extern struct threads snug_private_threads;
static struct threads *const threads = &snug_private_threads;

/* `after_exit` runs once an ending thread has handed back its blocks. */
void threads_start(void (*after_exit)(void));

/* This thread's cache, or NULL if it has none. */
static inline struct cache *threads_own_cache(void)
{
    return snug_private_stacks == &threads->no_stacks ? NULL : (struct cache *)snug_private_stacks;
}

static inline size_t threads_own_shard(void)
{
    return threads_own_cache() ? threads_own_cache()->shard : 0;
}

/* NULL if this thread is to go without: it is ending, memory is short or the heap is observed. */
struct cache *threads_create_cache(void);

/* Takes back the caches of threads that ended without notice, and unmaps the idle ones. */
void threads_trim(void);

/* For the child of a fork, with the lock held. */
void threads_forget_others(void);

bool threads_hold(size_t size_class, const void *block);

/* With the lock held. */
size_t threads_cached_bytes(void);

#endif
