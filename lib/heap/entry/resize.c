#include "heap/entry/resize.h"

#include "heap/entry/block.h"
#include "heap/pages/mapping.h"
#include "heap/policy/reclaim.h"
#include "heap/policy/supply.h"
#include "heap/slabs/central.h"

#include <string.h>

/* A longer copy releases its source as it goes, so that the block is never resident twice. */
constexpr size_t COPY_STEP = 16 * MIB;

static bool has_own_span(size_t size_class)
{
    return size_class == LONE_CLASS || size_class_bytes(size_class) > LARGEST_SHARED_BYTES;
}

/* The block is a lone one afterwards. */
static struct span *own_span(void *block)
{
    struct span *span = pagemap_span((uintptr_t)block);
    if (span->size_class != NO_CLASS) {
        size_t padding = span->bytes - size_class_bytes(span->size_class);
        central_detach(span);
        span->padding = 0;
        block_set_padding(span, padding);
    }
    return span;
}

/* The span that `bytes` need if they start where `block` does in its page. */
static size_t span_bytes_for(const void *block, size_t bytes)
{
    return SNUG_ALIGN_UP(mapping_unit_for(bytes), (uintptr_t)block % PAGE + bytes);
}

/* `bytes` is whole pages. A tail that cannot be freed stays with the block, as padding. */
static bool move_end(void *block, size_t bytes)
{
    struct span *span = own_span(block);
    size_t old_length = span->bytes;
    size_t length = span_bytes_for(block, bytes);
    struct page_request request = {.bytes = length - old_length, .to_extend = span};
    if (length > old_length && !supply_pages(&request, (struct purpose){bytes, false}).span)
        return false;
    if (length < old_length)
        pages_shorten(span, length);
    block_set_padding(span, span->bytes - bytes);
    reclaim_poll(excess(old_length, length));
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

static void *copy_block(void *block, void *destination, size_t bytes)
{
    if (!destination)
        return nullptr;
    size_t size_class = snug_class_at(block);
    char *to = destination;
    char *from = block;
    for (bytes = min_size(block_bytes(size_class, block), bytes); bytes > 2 * COPY_STEP;) {
        char *edge = snug_pointer_align_up(COPY_STEP, from + 1);
        size_t step = (size_t)(edge - from);
        memcpy(to, from, step);
        if (step == COPY_STEP)
            os_release(from, step);
        to += step;
        from = edge;
        bytes -= step;
    }
    memcpy(to, from, bytes);
    if (!snug_push(size_class, block))
        block_free(size_class, block);
    return destination;
}

/* Another thread may map the old addresses as soon as they move, so the block is unlisted first. */
static void *remap_block(void *block, size_t align, size_t bytes)
{
    struct span *span = pagemap_span((uintptr_t)block);
    size_t old_bytes = block_bytes(LONE_CLASS, block);
    pagemap_set_block((uintptr_t)block, NO_CLASS, 0);
    block_set_padding(span, 0);
    struct span *moved =
        supply_by_moving(span, max_size(align, PAGE), span_bytes_for(block, bytes));
    span = moved ? moved : span;
    uintptr_t start = span_start(span) + (uintptr_t)block % PAGE;
    span->padding = 0;
    block_set_padding(span, span->bytes - (moved ? bytes : old_bytes));
    pagemap_set_block(start, LONE_CLASS, 0);
    reclaim_poll(0);
    return moved ? (void *)start : nullptr;
}

/* A block that has grown is likely to grow again, and need not be copied then if it has room. */
static void *copy_to_resident(void *block, size_t align, size_t bytes)
{
    void *moved =
        bytes < PTRDIFF_MAX / 4 ? block_allocate_resident(align, bytes, 3 * bytes) : nullptr;
    return copy_block(block, moved ? moved : block_allocate_resident(align, bytes, 0), bytes);
}

/* In order of cost: where it stands, by a copy into resident pages, by remapping, by a copy into
 * new pages. Under a memory limit, only remapping has room for a block over half of it. */
static void *resize_own_span(void *block, size_t align, size_t bytes)
{
    if (move_end(block, bytes))
        return block;
    align = max_size(align, settings->min_align);
    bool can_remap =
        block_bytes(LONE_CLASS, block) >= max_size(SMALLEST_REMAP, mapping_least_apart());
    void *moved = copy_to_resident(block, align, bytes);
    if (moved || (can_remap && (moved = remap_block(block, align, bytes))))
        return moved;
    moved = copy_block(block, block_allocate_lone(align, bytes, false), bytes);
    return !moved && can_remap ? remap_block(block, align, bytes) : moved;
}

static void *resize_to(void *block, size_t align, size_t bytes)
{
    if (bytes <= LARGEST_SHARED_BYTES)
        return copy_block(block, block_allocate(align, bytes, false), bytes);
    if (has_own_span(snug_class_at(block)) && snug_pointer_is_aligned(align, block))
        return resize_own_span(block, align, bytes);
    void *moved = copy_to_resident(block, align, bytes);
    return moved ? moved : copy_block(block, block_allocate_lone(align, bytes, false), bytes);
}

/* Settles for less than the room it wanted, and for a block that is too large. */
void *resize_or_move(size_t size_class, void *block, size_t align, size_t size)
{
    size_t old_bytes = block_bytes(size_class, block);
    bool is_aligned = snug_pointer_is_aligned(align, block);
    if (resize_can_stay(old_bytes, block_last_byte(align, size)) && is_aligned)
        return block;
    size_t bytes = block_good_size(align, size);
    size_t roomy = block_good_size(align, resize_wanted(old_bytes, size));
    if (bytes == 0)
        return nullptr;
    void *resized = roomy > bytes ? resize_to(block, align, roomy) : nullptr;
    if (resized || (resized = resize_to(block, align, bytes)))
        return resized;
    return bytes <= old_bytes && is_aligned ? block : nullptr;
}
