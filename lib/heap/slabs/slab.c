#include "heap/slabs/slab.h"

#include "heap/records/pagemap.h"

#include <string.h>

/* Slabs start small and grow with their class, so that a rare size wastes little. From that
 * size to twice it, the first page count that leaves next to no tail wins, or else the best. */
static size_t choose_length(size_t stride, size_t class_bytes)
{
    size_t most = SLAB_MAX_BLOCKS * stride;
    size_t target =
        min_size(class_bytes / 8, clamp_size(FULL_SLAB_BYTES, FULL_SLAB_BLOCKS * stride, most));
    size_t blocks = max_size(target / stride, 1);
    size_t best = SNUG_ALIGN_UP(PAGE, blocks * stride);
    size_t best_tail = best % stride;
    for (size_t bytes = best, last = min_size(2 * best + PAGE, most); best_tail > best / 512;) {
        bytes = SNUG_ALIGN_UP(PAGE, bytes - bytes % stride + stride);
        if (bytes > last)
            break;
        if (bytes % stride * (best / PAGE) < best_tail * (bytes / PAGE)) {
            best = bytes;
            best_tail = bytes % stride;
        }
    }
    return best;
}

struct page_request slab_request(size_t size_class, size_t class_bytes)
{
    size_t stride = size_class_stride(size_class);
    size_t bytes = size_class_bytes(size_class) > LARGEST_SHARED_BYTES
                       ? SNUG_ALIGN_UP(PAGE, stride)
                       : choose_length(stride, class_bytes);
    /* A hole is worth filling if the tail would be at most an eighth of it. */
    size_t least = SNUG_ALIGN_UP(PAGE, max_size(stride, 8 * min_size(stride, PAGE)));
    return (struct page_request){max_size(size_class_alignment(size_class), PAGE),
                                 bytes,
                                 min_size(least, bytes),
                                 stride,
                                 false,
                                 nullptr};
}

/* These steps, from first_in_page on, meet each page in which a block starts. */
static size_t page_step(const struct span *slab)
{
    return max_size(size_class_stride(slab->size_class), PAGE);
}

static uintptr_t first_in_page(const struct span *slab)
{
    return page_step(slab) > PAGE ? slab_block(slab, 0) : span_start(slab);
}

static void point_pages_at(struct span *slab)
{
    size_t step = page_step(slab);
    for (uintptr_t address = first_in_page(slab); address < span_end(slab); address += step)
        pagemap_set_span(address, slab);
}

void slab_format(struct span *span, size_t size_class, size_t shard)
{
    size_t stride = size_class_stride(size_class);
    size_t capacity = min_size(span->bytes / stride, SLAB_MAX_BLOCKS);
    size_t tail = span->bytes - capacity * stride;
    span->size_class = (uint16_t)size_class;
    span->shard = (uint8_t)shard;
    span->offset = size_class_is_staggered(size_class)
                       ? (uint32_t)(size_class_stagger(span_start(span), stride) % (tail + STAGGER))
                       : 0;
    span->capacity = (uint16_t)capacity;
    span->carved = span->lent = span->sparse_at = 0;
    span->is_sparse = false;
    memset(span->free_blocks, 0, sizeof span->free_blocks);
    bitmap_assign(span->free_blocks, 0, capacity, true);
    point_pages_at(span);
}

void slab_dissolve(struct span *slab)
{
    size_t step = page_step(slab);
    uintptr_t end = slab_block(slab, slab->carved);
    for (uintptr_t address = first_in_page(slab); address < end; address += step)
        pagemap_set_block(address, NO_CLASS, 0);
    slab->size_class = NO_CLASS;
}

size_t slab_take(struct span *slab, void **blocks, size_t count)
{
    count = min_size(count, (size_t)slab->carved - slab->lent);
    slab->lent = (uint16_t)(slab->lent + count);

    size_t stride = size_class_stride(slab->size_class);
    uintptr_t first = slab_block(slab, 0);
    void **end = blocks + count;
    for (size_t *word = slab->free_blocks; blocks != end; word++, first += WORD_BITS * stride) {
        size_t bits = *word;
        for (; bits && blocks != end; bits &= bits - 1)
            *blocks++ = (void *)(first + lowest_bit(bits) * stride);
        *word = bits;
    }
    return count;
}

/* The index of the first block that starts at or after `offset`. */
static size_t first_block_from(const struct span *slab, size_t offset)
{
    uint32_t stride = (uint32_t)size_class_stride(slab->size_class);
    return min_size(((uint32_t)excess(offset, slab->offset) + stride - 1) / stride, slab->capacity);
}

static size_t offset_of(const struct span *slab, size_t index)
{
    return slab_block(slab, index) - span_start(slab);
}

struct fresh_blocks slab_carve(struct span *slab, size_t count)
{
    size_t first = slab->carved;
    size_t last = min_size(first + count, slab->capacity) - 1;
    size_t end = first_block_from(slab, SNUG_ALIGN_UP(PAGE, offset_of(slab, last) + 1));
    bitmap_assign(slab->free_blocks, first, end, false);
    slab->carved = slab->lent = (uint16_t)end;
    return (struct fresh_blocks){slab_block(slab, first), end - first, slab->shard};
}

struct snug_free_block *slab_link_fresh(struct fresh_blocks fresh, size_t size_class)
{
    size_t stride = size_class_stride(size_class);
    uintptr_t last = fresh.first + (fresh.count - 1) * stride;
    for (uintptr_t block = fresh.first; block != last; block += stride) {
        snug_seal((void *)block, (struct snug_free_block *)(block + stride));
        if ((block ^ (block + stride)) >= PAGE)
            pagemap_set_block(block, size_class, fresh.shard);
    }
    snug_seal((void *)last, nullptr);
    pagemap_set_block(last, size_class, fresh.shard);
    return (struct snug_free_block *)fresh.first;
}

bool slab_holds(const struct span *slab, uintptr_t address)
{
    size_t index = (address - slab_block(slab, 0)) / size_class_stride(slab->size_class);
    return index >= slab->capacity || bitmap_test(slab->free_blocks, index);
}

size_t slab_find_unused(const struct span *slab, size_t limit, size_t *start)
{
    size_t size = size_class_bytes(slab->size_class);
    size_t end = first_block_from(slab, limit);
    for (;;) {
        size_t first = bitmap_end(slab->free_blocks, 0, end, false);
        size_t high = end == slab->capacity ? limit : min_size(offset_of(slab, end), limit);
        *start = first == 0 ? 0 : SNUG_ALIGN_UP(PAGE, offset_of(slab, first - 1) + size);
        if (SNUG_ALIGN_DOWN(PAGE, high) > *start || first == 0)
            return excess(SNUG_ALIGN_DOWN(PAGE, high), *start);
        end = bitmap_end(slab->free_blocks, 0, first, true);
    }
}

/* Takes the last block, which is free, out of the slab and the page map. */
static void drop_last_block(struct span *slab)
{
    size_t index = --slab->capacity;
    bitmap_assign(slab->free_blocks, index, index + 1, false);
    if (index >= slab->carved)
        return;
    slab->carved--;
    uintptr_t block = slab_block(slab, index);
    bool shares_page = index > 0 && (slab_block(slab, index - 1) ^ block) < PAGE;
    pagemap_set_block(shares_page ? slab_block(slab, index - 1) : block,
                      shares_page ? slab->size_class : NO_CLASS, slab->shard);
}

struct span *slab_split(struct span *slab, size_t bytes)
{
    struct span *tail = pages_split(slab, bytes);
    if (!tail)
        return nullptr;
    size_t kept = first_block_from(slab, bytes);
    tail->size_class = slab->size_class;
    tail->shard = slab->shard;
    tail->capacity = (uint16_t)(slab->capacity - kept);
    tail->offset = tail->capacity ? (uint32_t)(offset_of(slab, kept) - bytes) : 0;
    tail->carved = (uint16_t)excess(slab->carved, kept);
    memset(tail->free_blocks, 0, sizeof tail->free_blocks);
    bitmap_assign(tail->free_blocks, 0, tail->capacity, true);
    tail->lent = 0;
    for (size_t index = kept;
         (index = bitmap_first(slab->free_blocks, index, slab->capacity, false)) < slab->capacity;
         index++) {
        tail->free_blocks[(index - kept) / WORD_BITS] &= ~bitmap_bit(index - kept);
        tail->lent++;
    }
    if (tail->lent > 0)
        point_pages_at(tail);

    bitmap_assign(slab->free_blocks, kept, slab->capacity, false);
    slab->capacity = (uint16_t)kept;
    slab->carved = (uint16_t)(slab->carved - tail->carved);
    slab->lent = (uint16_t)(slab->lent - tail->lent);
    if (kept > 0 && offset_of(slab, kept - 1) + size_class_bytes(slab->size_class) > bytes)
        drop_last_block(slab);
    return tail;
}
