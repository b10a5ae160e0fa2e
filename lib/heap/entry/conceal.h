/* Takes a live block out of the page map, so that no call finds a block at its address. An arena
 * or pool does this to a chunk whose first byte it hands out. Not for use under memcheck. */
#ifndef SNUG_CONCEAL_H
#define SNUG_CONCEAL_H

#include "heap/records/pagemap.h"
#include "heap/records/size_class.h"

/* No other block starts in the same page as one of this size, so the page's entry is its own. */
constexpr size_t LEAST_CONCEALED = PAGE;

/* Returns what reveal_block needs, which is never 0. */
static inline uint16_t conceal_block(const void *block)
{
    struct snug_page *page = pagemap_page((uintptr_t)block);
    uint16_t size_class = SNUG_PEEK(page->size_class);
    SNUG_POKE(page->size_class, NO_CLASS);
    return size_class;
}

/* Comes before the block is freed. */
static inline void reveal_block(const void *block, uint16_t size_class)
{
    SNUG_POKE(pagemap_page((uintptr_t)block)->size_class, size_class);
}

#endif
