/* From an address to its records, through a root in snug_private_tables and a leaf per GiB. */
#ifndef SNUG_PAGEMAP_H
#define SNUG_PAGEMAP_H

#include "heap/records/span.h"

#define LEAF_PAGES ((size_t)1 << (SNUG_LEAF_BITS - SNUG_PAGE_BITS))

struct leaf {
    /* Also keeps `pages` off a page boundary, so that a root entry in use is never 0. */
    struct leaf *next_spare;
    /* Exact at all times. An entry never changes while a block that starts in its page is live,
     * which is why free can read it without a lock. Other readers may meet one that is changing. */
    struct snug_page pages[LEAF_PAGES];
    /* Right for each span's first and last page and for a slab's carved pages; otherwise stale. */
    struct span *spans[LEAF_PAGES];
};

/* These three need an address that the map covers. */

static inline struct snug_page *pagemap_page(uintptr_t address)
{
    return snug_page_in(SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]), address);
}

static inline struct span **pagemap_span(uintptr_t address)
{
    size_t index = address / PAGE % LEAF_PAGES;
    char *pages = (char *)(pagemap_page(address) - index);
    return &((struct leaf *)(pages - offsetof(struct leaf, pages)))->spans[index];
}

/* Records the last block that starts in `address`'s page, or with NO_CLASS that none does. */
static inline void pagemap_mark(uintptr_t address, size_t size_class)
{
    struct snug_page *page = pagemap_page(address);
    SNUG_POKE(page->last_start, (uint8_t)(address % PAGE / QUANTUM));
    SNUG_POKE(page->size_class, (uint8_t)size_class);
}

/* The rest is under the page lock. A leaf in use is never unmapped. */

bool pagemap_cover(uintptr_t start, size_t bytes);

/* After success, covering `bytes` cannot fail wherever the kernel puts them. */
bool pagemap_reserve(size_t bytes);

/* Keeps only the reserve for the smallest range. */
void pagemap_drop_reserve(void);

size_t pagemap_bytes(void);

#endif
