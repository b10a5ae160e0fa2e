/* A span describes a run of pages: free, one lone block, or a slab of equal blocks. Descriptors
 * live apart from the pages, so blocks have no header and overruns cannot reach the records. */
#ifndef SNUG_SPAN_H
#define SNUG_SPAN_H

#include "heap/records/list.h"
#include "heap/records/units.h"

enum span_state {
    SPAN_UNUSED, /* describes nothing */
    SPAN_TAKEN,
    SPAN_CLEAN, /* free; reads as zero and takes no memory */
    SPAN_DIRTY, /* free; may be resident */
};

enum { SLAB_MAX_BLOCKS = 512, SLAB_MAX_PAGES = 64 };

struct span {
    /* On a free list under the page lock, or on a slab list under its class's lock. */
    struct link link;

    /* Under the page lock; whoever holds a taken span may read them. A page number, unlike a
     * pointer, does not make a leaked block look reachable to a leak checker. */
    size_t first_page;
    size_t bytes;
    uint8_t state;

    /* The rest is a slab's, under its class's lock. NO_CLASS in any other span. */
    uint8_t size_class;
    uint8_t shard;
    uint16_t capacity;
    uint16_t lent;      /* blocks that are live or in a thread's cache */
    uint16_t available; /* bits set in free_blocks */
    uint64_t carved;    /* pages whose blocks are in the page map, and sealed if free */
    uint64_t purged;    /* pages given back to the system */
    _Alignas(SNUG_CACHE_LINE) size_t free_blocks[SLAB_MAX_BLOCKS / WORD_BITS];
};

static inline uintptr_t span_start(const struct span *span)
{
    return span->first_page * PAGE;
}

static inline uintptr_t span_end(const struct span *span)
{
    return span_start(span) + span->bytes;
}

static inline void *span_memory(const struct span *span)
{
    return (void *)span_start(span);
}

static inline bool span_is_free(const struct span *span)
{
    return span->state == SPAN_CLEAN || span->state == SPAN_DIRTY;
}

/* The pool of descriptors, under the page lock. A descriptor stays one for ever, so a stale
 * pointer to it is safe to read. */

/* After success, `count` calls of span_create cannot fail. */
bool span_reserve(size_t count);
struct span *span_create(void);
void span_destroy(struct span *span);

/* The first span in use for which `test` is true, or NULL. Looks at every descriptor. */
const struct span *span_find(bool (*test)(const struct span *, void *), void *context);

size_t span_pool_bytes(void);

#endif
