/* The slabs of each class, behind a lock per class. Blocks come and go in batches, which is also
 * how a block freed by one thread reaches another.
 *
 * Threads take from different shards so as not to contend, but own nothing: any thread may return
 * blocks to a shard, borrow from it or reclaim its memory. */
#ifndef SNUG_CENTRAL_H
#define SNUG_CENTRAL_H

#include "heap/records/size_class.h"
#include "heap/records/span.h"
#include "platform/lock.h"

enum { SHARDS = 16 };

/* One class in one shard. */
struct central {
    _Alignas(SNUG_CACHE_LINE) struct lock lock;
    uint8_t shard;
    uint8_t size_class;
    struct list partial; /* oldest first, since those have gathered the most free blocks */
    struct list empty;   /* newest first, still carved; full slabs are on no list */
    size_t lent;         /* blocks that are live or in a thread's cache */
    size_t slab_bytes;
    size_t empty_bytes;
    size_t touched_bytes; /* an estimate of what is resident */
    size_t spare_bytes;   /* its share of central_spare_bytes */
};

struct shard {
    atomic_size_t spare_bytes;
    struct central classes[LAST_CLASS + 1];
};

struct centrals {
    atomic_size_t last_shard;      /* in use; only rises, and under the threads' lock */
    atomic_size_t spare_megabytes; /* the shards' whole ones, so that it seldom changes */
    struct shard shards[SHARDS];
};

PROCESS_WIDE extern struct centrals snug_private_centrals;
static struct centrals *const centrals = &snug_private_centrals;

static inline struct central *central_of(size_t shard, size_t size_class)
{
    return &centrals->shards[shard].classes[size_class];
}

/* Every class of every shard in use. Start with NULL; ends with NULL. */
static inline struct central *central_next(struct central *central)
{
    if (!central)
        return central_of(0, FIRST_CLASS);
    size_t shard = (size_t)((char *)central - (char *)centrals->shards) / sizeof(struct shard);
    if (central != central_of(shard, LAST_CLASS))
        return central + 1;
    return shard < centrals->last_shard ? central_of(shard + 1, FIRST_CLASS) : NULL;
}

/* Stores up to `count` sealed blocks and returns how many, which is 0 if the class needs another
 * slab. `fresh`, unless NULL, is a taken span to make that slab from. */
size_t central_take(size_t shard, size_t size_class, void **blocks, size_t count,
                    struct span *fresh);

/* Takes back sealed blocks, and may overwrite the array. Returns how many times it turned from one
 * slab to another, which says how scattered they were. */
size_t central_put(size_t size_class, void **blocks, size_t count);

/* Whether a block is free in its slab. */
bool central_holds(const void *block);

/* Turns a slab of one live block into a lone block. */
void central_detach(struct span *slab);

/* Memory in empty slabs, and in slabs that only a few scattered blocks keep from being empty. */
size_t central_spare_bytes(void);

/* The same, at less cost: short by up to a MiB per shard. */
static inline size_t central_rough_spare_bytes(void)
{
    return atomic_load_explicit(&centrals->spare_megabytes, memory_order_relaxed) * MIB;
}

/* Takes no lock, and so gives a recent answer. */
static inline size_t central_free_bytes(const struct central *central, size_t size_class)
{
    return excess(SNUG_PEEK(central->slab_bytes),
                  SNUG_PEEK(central->lent) * size_class_bytes(size_class));
}

/* Hands every empty slab to the page heap. */
void central_retire_empty(void);

/* Gives back the unused pages inside slabs, of every class or just of those with spare bytes, and
 * returns how many bytes. */
size_t central_purge(bool every_class);

#endif
