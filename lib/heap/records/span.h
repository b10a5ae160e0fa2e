/* A span describes a run of pages: free, one lone block, or a slab of equal blocks. Descriptors
 * live apart from the pages, so blocks have no header and overruns cannot reach the records. */
#ifndef SNUG_SPAN_H
#define SNUG_SPAN_H

#include "heap/records/bitmap.h"
#include "heap/records/list.h"

enum span_state {
    SPAN_UNUSED, /* describes nothing */
    SPAN_TAKEN,
    SPAN_FREE,
    SPAN_IN_KERNEL, /* being filled, given back or moved; its addresses may be another's by now */
};

/* A free page is clean, which means zero and not resident, or else has one or both of these marks.
 * A taken page has both. */
enum page_mark {
    PAGE_DIRTY, /* may be resident */
    PAGE_HELD,  /* dirty, and has not been considered for giving back since it was freed */
    PAGE_MARKS,
};

enum { SLAB_MAX_BLOCKS = 512 };

struct span {
    union {
        /* A slab's, under its class's lock. */
        struct {
            struct link link; /* also chains unused descriptors */
            uint32_t offset;  /* of the first block */
            uint16_t capacity;
            uint16_t carved; /* the leading blocks that are in the page map, and sealed if free */
            uint16_t lent;   /* blocks that are live or in a thread's cache */
            uint16_t sparse_at; /* the value of `lent` at which it has thinned by half */
            bool is_sparse;     /* which list it is on, unless it is full */
            uint8_t epoch;      /* in which a block last came back, if it is sparse */
            size_t free_blocks[BITMAP_WORDS(SLAB_MAX_BLOCKS)];
        };
        size_t padding; /* a lone block's: the span's bytes beyond its size */
        struct span *next_cached;
        /* A free span's, under the page lock. The last three cover its subtree. */
        struct {
            struct span *parent;
            struct span *child[2];
            size_t marked_bytes[PAGE_MARKS];
            size_t longest;
            size_t
                aligned_pieces; /* a bit for the size of each span's largest self-aligned piece */
            size_t marks;       /* a bit for each mark that a page has */
        };
    };

    /* Under the page lock; whoever holds a taken span may read them. A page number, unlike a
     * pointer, does not make a leaked block look reachable to a leak checker. */
    alignas(4 * sizeof(size_t)) size_t first_page;
    size_t bytes;
    uint8_t state;

    /* A slab's, under its class's lock. NO_CLASS in any other span. */
    uint8_t shard;
    uint16_t size_class;

    bool is_cached; /* taken, but free in a thread's cache; under that cache's lock */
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

/* The pool of descriptors, under the page lock. A descriptor stays one for ever, so a stale
 * pointer to it is safe to read. */

/* How many calls of span_create can succeed, at least. */
size_t span_pool_room(void);
struct span *span_create(void);
void span_destroy(struct span *span);

/* Only the first needs no lock. It returns NULL on failure. */
struct span_batch *span_batch_map(void);
void span_pool_add(struct span_batch *batch);

/* Takes out the batches in which no descriptor is in use, if they could be many, as a list. The
 * other call takes no lock: it gives the first batch's pages back, and returns the rest. */
struct span_batch *span_pool_remove_unused(void);
struct span_batch *span_batch_release(struct span_batch *batch);

/* The first span in use for which `test` is true, or NULL. Looks at every descriptor. */
const struct span *span_find(bool (*test)(const struct span *, void *), void *context);

size_t span_pool_bytes(void);

#endif
