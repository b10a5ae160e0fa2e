/* Each class's slabs, shared by all threads behind a lock per class. Blocks come and go in batches,
 * which is also how a block freed by one thread reaches another: no thread owns a slab. */
#ifndef SNUG_CENTRAL_H
#define SNUG_CENTRAL_H

#include "heap/size_class.h"
#include "heap/span.h"
#include "platform/lock.h"

struct central {
    _Alignas(SNUG_CACHE_LINE) struct lock lock;
    struct list partial; /* oldest first, since those have gathered the most free blocks */
    struct list empty;   /* newest first, still carved; full slabs are on no list */
    size_t lent;         /* blocks that are live or in a thread's cache */
    size_t slab_bytes;   /* may be read without the lock */
    size_t empty_bytes;
    size_t touched_bytes; /* an estimate of what is resident */
    size_t spare_bytes;   /* this class's share of central_spare_bytes; read without the lock */
};

struct centrals {
    struct central of[LAST_CLASS + 1];
    atomic_size_t spare_bytes;
};

PROCESS_WIDE extern struct centrals snug_private_centrals;

static inline struct central *central_of(size_t size_class)
{
    return &snug_private_centrals.of[size_class];
}

/* Stores up to `count` sealed blocks and returns how many, which is 0 if the
 * class needs another slab. `fresh`, unless NULL, is a taken span to make that slab from. */
size_t central_take(size_t size_class, void **blocks, size_t count, struct span *fresh);

/* Takes back sealed blocks. */
void central_put(size_t size_class, void *const *blocks, size_t count);

/* Whether a block is free in its slab. */
bool central_holds(size_t size_class, const void *block);

/* Turns a slab of one live block into a lone block. */
void central_detach(struct span *slab);

/* Memory in empty slabs, and in slabs that only a few scattered blocks keep from being empty. */
static inline size_t central_spare_bytes(void)
{
    return atomic_load_explicit(&snug_private_centrals.spare_bytes, memory_order_relaxed);
}

/* Hands every empty slab to the page heap. */
void central_retire_empty(void);

/* Gives back the unused pages inside slabs, of every class or just of those with spare bytes, and
 * returns how many bytes. */
size_t central_purge(bool every_class);

#endif
