/* The page heap: hands out spans, lowest address first. That keeps the heap compact, so the pages
 * worth giving back are the highest. Each call takes the page lock itself. Sizes and alignments are
 * multiples of PAGE. When to call which is the policy's job. */
#ifndef SNUG_PAGES_H
#define SNUG_PAGES_H

#include "heap/pages/runs.h"

struct page_request {
    size_t align;
    size_t bytes;
    /* For a slab, which makes do with a shorter span: of `least` bytes or more, and ending just
     * after a multiple of `stride`. Otherwise `bytes` and 0. */
    size_t least;
    size_t stride;
    bool is_lowest; /* or else GROW_NOT may choose a higher span that is resident */
    struct span
        *to_extend; /* if not NULL, the pages must follow this span, and become part of it */
};

/* How far a request may go in taking clean pages. */
enum page_growth {
    GROW_NOT,
    GROW_SMALL_PAGES,
    GROW_HUGE_WITHIN, /* with huge pages for the clean frames that it covers */
    GROW_HUGE_AHEAD,  /* and for the one that it ends in, whose rest becomes free dirty pages */
};

/* What a request got. Every page outside the dirty range is zero. */
struct page_grant {
    struct span *span; /* NULL on failure */
    size_t clean_bytes;
    size_t huge_bytes; /* those of the clean ones that are to get huge pages */
    uintptr_t dirty_start, dirty_end;
};

/* Maps more memory if need be, except with GROW_NOT or to extend a span. */
struct page_grant pages_take(const struct page_request *request, enum page_growth growth);

void pages_free(struct span *span);

/* Frees all but the first `bytes`. False, with nothing changed, if memory has run out. */
bool pages_shorten(struct span *span, size_t bytes);

/* Splits a taken span after `bytes`, and returns the tail. It makes no system call, and so returns
 * NULL if the descriptors that pages_stock_up laid in have run out. */
struct span *pages_split(struct span *span, size_t bytes);
void pages_stock_up(void);

/* Snapshots that take no lock. */

static inline size_t pages_taken_bytes(void)
{
    return SNUG_PEEK(runs->taken_bytes);
}

static inline size_t pages_free_bytes(enum page_mark mark)
{
    return SNUG_PEEK(runs->marked_bytes[mark]);
}

static inline size_t pages_mapped_bytes(void)
{
    return SNUG_PEEK(runs->mapped_bytes);
}

/* All that may be resident. */
static inline size_t pages_footprint(void)
{
    return pages_taken_bytes() + pages_free_bytes(PAGE_DIRTY);
}

/* The least and the most free dirty bytes that there have been since the last call. */
void pages_reset_extremes(size_t *least, size_t *most);

#endif
