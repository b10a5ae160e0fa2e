#include "heap/entry/resize.h"

#include "heap/entry/block.h"
#include "heap/pages/pages.h"
#include "heap/policy/reclaim.h"
#include "heap/policy/supply.h"
#include "heap/slabs/central.h"

#include <string.h>

/* A remapped block is a mapping of its own, and a process may have only so many. */
#define SMALLEST_REMAP (1 * MIB)
enum { MOST_REMAPPED = 1024 };

static bool has_own_span(size_t size_class)
{
    return size_class == LONE_CLASS || size_class_bytes(size_class) > LARGEST_SHARED_BYTES;
}

/* The block is a lone one afterwards. */
static struct span *own_span(void *block)
{
    struct span *span = *pagemap_span((uintptr_t)block);
    if (span->size_class != NO_CLASS)
        central_detach(span);
    return span;
}

/* `bytes` is whole pages. A tail that cannot be freed stays with the block. */
static bool move_end(void *block, size_t bytes)
{
    struct span *span = own_span(block);
    if (bytes > span->bytes)
        return supply_extend(span, bytes);
    if (bytes < span->bytes && pages_resize(span, bytes))
        reclaim_poll();
    return true;
}

bool resize_in_place(size_t size_class, void *block, size_t size)
{
    size_t old_bytes = block_bytes(size_class, block);
    if (!has_own_span(size_class))
        return size <= old_bytes;
    size_t bytes = block_good_size(PAGE, size);
    if (size <= old_bytes && bytes >= old_bytes)
        return true;
    return bytes > 0 && move_end(block, bytes);
}

static inline void *move(size_t size_class, void *block, void *destination, size_t bytes)
{
    if (!destination)
        return NULL;
    memcpy(destination, block, min_size(block_bytes(size_class, block), bytes));
    if (!snug_push(size_class, block))
        block_free(size_class, block);
    return destination;
}

/* In order of cost: where it stands, by a copy into resident pages, by remapping, by a copy into
 * new pages. Under a memory limit, only remapping has room for a block over half of it. */
static void *grow_own_span(void *block, size_t align, size_t bytes)
{
    if (move_end(block, bytes))
        return block;
    struct span *span = own_span(block);
    align = max_size(max_size(align, settings->min_align), PAGE);
    bool can_remap = align <= settings->os_page &&
                     span->bytes >= max_size(SMALLEST_REMAP, pages_mapped_bytes() / MOST_REMAPPED);
    if (can_remap) {
        struct span *resident = pages_take_dirty(align, bytes);
        if (resident)
            return move(LONE_CLASS, block, block_from_span(resident), bytes);
        if (supply_remap(span, bytes))
            return span_memory(span);
    }
    void *moved = move(LONE_CLASS, block, block_allocate_lone(align, bytes, false), bytes);
    return !moved && can_remap && supply_remap(span, bytes) ? span_memory(span) : moved;
}

static void *resize_to(void *block, size_t align, size_t bytes)
{
    size_t size_class = snug_class_at(block);
    if (bytes <= LARGEST_SHARED_BYTES)
        return move(size_class, block, block_allocate(align, bytes, false), bytes);
    if (!has_own_span(size_class) || !snug_pointer_is_aligned(align, block))
        return move(size_class, block, block_allocate_lone(align, bytes, false), bytes);
    return grow_own_span(block, align, bytes);
}

/* Settles for less than the room it wanted, and for a block that is too large. */
__attribute__((noinline)) static void *resize_slowly(void *block, size_t align, size_t size,
                                                     size_t wanted)
{
    size_t bytes = block_good_size(align, size);
    size_t roomy = block_good_size(align, wanted);
    if (bytes == 0)
        return NULL;
    void *resized = roomy > bytes ? resize_to(block, align, roomy) : NULL;
    if (resized || (resized = resize_to(block, align, bytes)))
        return resized;
    bool fits = bytes <= block_bytes(snug_class_at(block), block);
    return fits && snug_pointer_is_aligned(align, block) ? block : NULL;
}

void *resize_or_move(size_t size_class, void *block, size_t align, size_t size)
{
    /* The block stays if it loses under a third. Each test has one branch, since the differences
     * wrap when they go the other way. */
    size_t old_bytes = block_bytes(size_class, block);
    size_t last_byte = block_last_byte(align, size);
    if (old_bytes - 1 - last_byte < old_bytes / 3 && snug_pointer_is_aligned(align, block))
        return block;

    /* A block that grows in small steps gets room for more of them, which keeps growth linear. */
    size_t wanted = size - old_bytes - 1 < old_bytes / 8 ? old_bytes + old_bytes / 3 : size;
    void *small;
    if (wanted <= LARGEST_SHARED_BYTES && snug_try_allocate(align, wanted, &small))
        return move(size_class, block, small, SNUG_ALIGN_UP(QUANTUM, size));
    return resize_slowly(block, align, size, wanted);
}
