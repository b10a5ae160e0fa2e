/* From an address to its records, through a root in snug_private_tables and a leaf per GiB. */
#ifndef SNUG_PAGEMAP_H
#define SNUG_PAGEMAP_H

#include "heap/records/span.h"

constexpr size_t LEAF_BYTES = (size_t)1 << SNUG_LEAF_BITS;
constexpr size_t LEAF_PAGES = LEAF_BYTES / PAGE;
constexpr size_t LEAF_FRAMES = LEAF_BYTES / FRAME;

enum frame_mark {
    FRAME_MAPPED, /* the heap has some of it; only a guide to where more may be mapped */
    FRAME_HUGE,   /* may be one huge page */
    FRAME_TORN,   /* such a frame, of which a part was released */
    FRAME_MARKS,
};

/* The marks are under the page lock. */
struct leaf {
    /* These also keep `pages` off a page boundary, so that a root entry in use is never 0. */
    struct leaf *older;
    uintptr_t start;
    size_t frame_marks[FRAME_MARKS][BITMAP_WORDS(LEAF_FRAMES)];
    /* Exact at all times. While a block that starts in a page is live, any change to its entry
     * still finds that block, which is why free can read it without a lock. */
    struct snug_page pages[LEAF_PAGES];
    size_t page_marks[PAGE_MARKS][BITMAP_WORDS(LEAF_PAGES)];
    /* Right for each span's first and last page, and where a slab's blocks start; else stale. */
    struct span *spans[LEAF_PAGES];
};

/* Everything from here to pagemap_covers needs addresses that the map covers. */

static inline struct snug_page *pagemap_page(uintptr_t address)
{
    return snug_page_in(SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]), address);
}

static inline struct leaf *pagemap_leaf(uintptr_t address)
{
    char *pages = (char *)(pagemap_page(address) - address / PAGE % LEAF_PAGES);
    return (struct leaf *)(pages - offsetof(struct leaf, pages));
}

static inline struct span *pagemap_span(uintptr_t address)
{
    return SNUG_PEEK(pagemap_leaf(address)->spans[address / PAGE % LEAF_PAGES]);
}

static inline void pagemap_set_span(uintptr_t address, struct span *span)
{
    SNUG_POKE(pagemap_leaf(address)->spans[address / PAGE % LEAF_PAGES], span);
}

/* Records the last block that starts in `address`'s page, or with NO_CLASS that none does. */
static inline void pagemap_set_block(uintptr_t address, size_t size_class, size_t shard)
{
    struct snug_page *page = pagemap_page(address);
    SNUG_POKE(page->last_start, (uint8_t)(address % PAGE / QUANTUM));
    SNUG_POKE(page->shard, (uint8_t)shard);
    SNUG_POKE(page->size_class, (uint16_t)size_class);
}

/* If so, all of the leaf may be read, even where another thread has just added it. */
bool pagemap_covers(uintptr_t address);

/* Adds the leaves that a range lacks. It takes no lock, and a leaf in use is never unmapped. */
bool pagemap_cover(uintptr_t start, size_t bytes, uintptr_t leaf_hint);

/* For a range that is yet to get its address, and cannot then be given up: enough leaves to cover
 * it anywhere. Settling uses those that it needs, and unmaps the rest. */
struct leaf_reserve {
    char *next;
    size_t count;
};

bool pagemap_reserve(struct leaf_reserve *reserve, size_t bytes);
void pagemap_settle(struct leaf_reserve *reserve, uintptr_t start, size_t bytes);

/* Every leaf is reached from this one through `older`. */
struct leaf *pagemap_newest_leaf(void);

size_t pagemap_bytes(void);

#endif
