/* A slab: a span cut into equal blocks, with a bitmap of the free ones. It starts on its class's
 * own alignment and has no header. Pages are carved into blocks only as they are needed.
 * All calls on a slab are under its class's lock. */
#ifndef SNUG_SLAB_H
#define SNUG_SLAB_H

#include "heap/pages/pages.h"
#include "heap/records/size_class.h"

/* Large enough that the descriptor is 0.1% of it, and that few blocks meet the page lock. */
constexpr size_t FULL_SLAB_BYTES = 128 * KIB;
enum { FULL_SLAB_BLOCKS = 16 };

/* Larger blocks have a slab each, and so can become lone ones. */
constexpr size_t LARGEST_SHARED_BYTES = 64 * KIB;

/* The pages for a class's next slab, given the bytes in those it has. */
struct page_request slab_request(size_t size_class, size_t class_bytes);

/* Turns a taken span into a slab, and a slab back into a plain span. */
void slab_format(struct span *span, size_t size_class, size_t shard);
void slab_dissolve(struct span *slab);

static inline uintptr_t slab_block(const struct span *slab, size_t index)
{
    return span_start(slab) + slab->offset + index * size_class_stride(slab->size_class);
}

/* Lends up to `count` of the carved blocks, which are sealed, in address order. Returns how many.
 */
size_t slab_take(struct span *slab, void **blocks, size_t count);

/* Blocks that have been lent for the first time, and still need their seals and their entries in
 * the page map. Those touch new memory, so the borrower makes them once the lock is released. */
struct fresh_blocks {
    uintptr_t first;
    size_t count;
    size_t shard;
};

/* For a slab with no carved block free. Lends up to `count` blocks, and the rest of those that
 * start in the last one's page. */
struct fresh_blocks slab_carve(struct span *slab, size_t count);

/* Needs no lock. Chains the blocks in address order, ending with NULL, and returns the first. */
struct snug_free_block *slab_link_fresh(struct fresh_blocks fresh, size_t size_class);

/* Whether the slab holds the block that starts at `address`, rather than having lent it. */
bool slab_holds(const struct span *slab, uintptr_t address);

/* The last run of whole pages that no lent block reaches into and that ends at or below `limit`.
 * Returns its length, or 0 if there is none. Places are offsets from the slab's start. */
size_t slab_find_unused(const struct span *slab, size_t limit, size_t *start);

/* Makes two slabs of one, at a page boundary that no lent block crosses, and returns the second.
 * A free block that crosses it is lost. NULL, with nothing changed, as for pages_split. */
struct span *slab_split(struct span *slab, size_t bytes);

#endif
