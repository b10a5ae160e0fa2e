/* From an address to its records, through a root in snug_private_tables and a leaf per GiB. */
#ifndef SNUG_PAGEMAP_H
#define SNUG_PAGEMAP_H

#include "heap/span.h"

#define LEAF_PAGES ((size_t)1 << (SNUG_LEAF_BITS - SNUG_PAGE_BITS))

struct leaf {
    /* Exact at all times. An entry never changes while a block that starts in its page is live,
     * which is why free can read it without a lock. */
    struct snug_page pages[LEAF_PAGES];
    /* Right for each span's first and last page and for a slab's carved pages; otherwise stale. */
    struct span *spans[LEAF_PAGES];
};

static inline struct leaf *pagemap_leaf(uintptr_t address)
{
    if (address >> SNUG_LEAF_BITS >= SNUG_LEAVES)
        return NULL;
    return (struct leaf *)SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
}

/* These two need an address that the map covers. */
static inline struct span **pagemap_span(uintptr_t address)
{
    struct snug_page *leaf = SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
    return &((struct leaf *)leaf)->spans[address / PAGE % LEAF_PAGES];
}

/* Records the last block that starts in `address`'s page, or with NO_CLASS that none does. */
static inline void pagemap_mark(uintptr_t address, size_t size_class)
{
    struct snug_page *leaf = SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
    leaf[address / PAGE % LEAF_PAGES] =
        (struct snug_page){(uint8_t)size_class, (uint8_t)(address % PAGE / QUANTUM)};
}

/* The rest is under the page lock. Leaves are never unmapped. */

bool pagemap_cover(uintptr_t start, size_t bytes);

/* After success, covering `bytes` cannot fail wherever the kernel puts them. */
bool pagemap_reserve(size_t bytes);

size_t pagemap_bytes(void);

#endif
