/* The slabs of each class, behind a lock per class. Blocks come and go in batches, which is also
 * how a block freed by one thread reaches another.
 *
 * Threads take from different shards so as not to contend, but own nothing: any thread may return
 * blocks to a shard, borrow from it or reclaim its memory. */
#ifndef SNUG_CENTRAL_H
#define SNUG_CENTRAL_H

#include "heap/slabs/slab.h"

enum { SHARDS = 16, LARGEST_BATCH = 256 };

constexpr size_t BUSY_CLASS_BYTES = FULL_SLAB_BYTES;

/* Sealed blocks of one class, linked through their first words. */
struct chain {
    struct snug_free_block *first;
    size_t count;
};

/* One class in one shard. Full slabs are on no list. */
struct central {
    alignas(SNUG_CACHE_LINE) struct lock lock;
    uint32_t empty_pages; /* may be read without the lock */
    /* Slabs lend in this order, so that those with few blocks left may empty. */
    struct list partial; /* oldest first, since those have gathered the most free blocks */
    struct list sparse;  /* thinned by half since they last lent; by epoch */
    struct list empty;   /* newest first */
    /* These may be read without the lock. */
    size_t lent; /* blocks that are live, parked or in a thread's cache */
    size_t slab_bytes;
    /* Lent blocks on their way back to this shard's threads. Without a miss by one of those since
     * they were last retired, they would only pin their slabs. */
    uint32_t parked_count;
    bool has_missed;
    struct snug_free_block *parked;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the counters change often */
struct centrals {
    atomic_size_t last_shard; /* in use; only rises, and under the threads' lock */
    uint8_t epoch;            /* the policy advances it; wraps */
    /* Counters over all classes. */
    alignas(SNUG_CACHE_LINE) size_t sparse_bytes;
    size_t thinned_bytes; /* of each slab that has halved or emptied, less each new one; wraps */
    size_t idle_bytes;    /* in parked blocks and empty slabs */
    size_t idle_limit;    /* from which empty slabs go to the page heap; the policy sets it */
    size_t busy_classes;  /* that have BUSY_CLASS_BYTES of slabs */
    struct central shards[SHARDS][LAST_CLASS + 1];
};

PROCESS_WIDE extern struct centrals snug_private_centrals;
static struct centrals *const centrals = &snug_private_centrals;

static inline struct central *central_of(size_t shard, size_t size_class)
{
    return &centrals->shards[shard][size_class];
}

/* Every class of every shard in use, as one array. */
static inline size_t central_count(void)
{
    return (centrals->last_shard + 1) * (LAST_CLASS + 1);
}

static inline struct central *central_at(size_t index)
{
    return central_of(index / (LAST_CLASS + 1), index % (LAST_CLASS + 1));
}

/* A chain that ends with NULL, of up to `count` blocks and perhaps the rest of a page of them. It
 * is empty if the class needs another slab. `fresh`, unless NULL, is a taken span to make that slab
 * from. Damage to a block is noted as a fault. */
struct chain central_take(size_t shard, size_t size_class, size_t count, struct span *fresh);

/* Takes back the first `count` blocks, at most a batch, and leaves the rest in `chain`. Returns how
 * many times it turned from one slab to another, which says how scattered they were. Damage to a
 * block, or finding it free already, is noted as a fault, and empties the chain. */
size_t central_put(size_t size_class, struct chain *chain, size_t count);

/* Blocks that another shard lent are soon wanted there again, and go back to it as a chain, without
 * meeting their slabs. The first parks `count` blocks as central_put would take them, unless they
 * are `own_shard`'s or more than `most` would then wait. The second takes all that wait. */
bool central_park(size_t own_shard, size_t size_class, struct chain *chain, size_t count,
                  size_t most);
struct chain central_unpark(struct central *central, size_t size_class);

/* Returns parked blocks to their slabs, and empty slabs to the page heap. Says how many in all. */
size_t central_retire_idle(struct central *central, size_t size_class);

/* With the lock that covers the chain held. It may be a stack that its thread is changing. */
bool chain_holds(struct chain chain, size_t size_class, const void *block);

/* Whether a block is parked, free in its slab, or no longer in one. */
bool central_holds(const void *block);

/* Turns a slab of one live block into a lone block. */
void central_detach(struct span *slab);

enum compaction {
    COMPACT_STILL, /* the sparse slabs to which nothing came back in the last whole epoch */
    COMPACT_SPARSE,
    COMPACT_EVERY,
};

/* Hands the unused pages of slabs to the page heap. It looks at up to `*quota`
 * slabs, lowers that by as many, and returns false if more are left. */
bool central_compact(struct central *central, enum compaction which, size_t *quota);

#endif
