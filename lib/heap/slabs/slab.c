#include "heap/slabs/slab.h"

#include "heap/records/pagemap.h"
#include "heap/records/settings.h"
#include "heap/records/size_class.h"
#include "platform/message.h"

#include <string.h>

static uint64_t page_bit(size_t page)
{
    return (uint64_t)1 << page;
}

static size_t block_bit(size_t index)
{
    return (size_t)1 << index % WORD_BITS;
}

static size_t size_of(const struct span *slab)
{
    return size_class_bytes(slab->size_class);
}

/* Slabs start small and grow with their class, so that a rare size wastes little. From that
 * size to twice it, the first page count that leaves next to no tail wins, or else the best. */
size_t slab_choose_bytes(size_t size_class, size_t class_bytes)
{
    size_t size = size_class_bytes(size_class);
    size_t most = min_size(SLAB_MAX_BLOCKS * size, SLAB_MAX_PAGES * PAGE);
    size_t target = min_size(class_bytes / 8, min_size(most, FULL_SLAB_BYTES));
    size_t least = SNUG_ALIGN_UP(PAGE, max_size(target / size, 1) * size);
    size_t best = least;
    for (size_t bytes = least + PAGE; bytes <= min_size(2 * least, most); bytes += PAGE) {
        if (best % size <= best / 512)
            break;
        if (bytes % size * (best / PAGE) < best % size * (bytes / PAGE))
            best = bytes;
    }
    return best;
}

void slab_format(struct span *span, size_t size_class)
{
    span->size_class = (uint8_t)size_class;
    span->capacity = (uint16_t)(span->bytes / size_class_bytes(size_class));
    span->lent = span->available = 0;
    span->carved = span->purged = 0;
    memset(span->free_blocks, 0, sizeof span->free_blocks);
}

void slab_dissolve(struct span *slab)
{
    for (uint64_t pages = slab->carved; pages; pages &= pages - 1)
        pagemap_mark(span_start(slab) + (size_t)__builtin_ctzll(pages) * PAGE, NO_CLASS);
    slab->size_class = NO_CLASS;
}

/* The index of the first block that starts in or after `page`. */
static size_t first_block_from(const struct span *slab, size_t page)
{
    uint32_t size = (uint32_t)size_of(slab);
    return min_size(((uint32_t)(page * PAGE) + size - 1) / size, slab->capacity);
}

static void carve(struct span *slab, size_t page)
{
    size_t first = first_block_from(slab, page);
    size_t end = first_block_from(slab, page + 1);
    slab->carved |= page_bit(page);
    if (first == end)
        return;

    size_t size = size_of(slab);
    uintptr_t block = span_start(slab) + first * size;
    for (size_t index = first; index < end; index++, block += size) {
        snug_seal((void *)block, NULL);
        slab->free_blocks[index / WORD_BITS] |= block_bit(index);
    }
    slab->available = (uint16_t)(slab->available + end - first);

    /* The first and last page are set already, and neighbours read them under another lock. */
    if (page > 0 && (page + 1) * PAGE < slab->bytes)
        *pagemap_span(block - size) = slab;
    pagemap_mark(block - size, slab->size_class);
}

static void uncarve(struct span *slab, size_t page)
{
    if (!(slab->carved & page_bit(page)))
        return;
    size_t end = first_block_from(slab, page + 1);
    for (size_t index = first_block_from(slab, page); index < end; index++) {
        slab->free_blocks[index / WORD_BITS] &= ~block_bit(index);
        slab->available--;
    }
    slab->carved &= ~page_bit(page);
    pagemap_mark(span_start(slab) + page * PAGE, NO_CLASS);
}

size_t slab_take(struct span *slab, void **blocks, size_t count)
{
    count = min_size(count, (size_t)slab->capacity - slab->lent);
    while (slab->available < count)
        carve(slab, (size_t)__builtin_ctzll(~slab->carved));
    slab->available = (uint16_t)(slab->available - count);
    slab->lent = (uint16_t)(slab->lent + count);
    slab->purged = 0;

    size_t size = size_of(slab);
    uintptr_t first = span_start(slab);
    void **end = blocks + count;
    for (size_t *word = slab->free_blocks; blocks != end; word++, first += WORD_BITS * size) {
        size_t bits = *word;
        for (; bits && blocks != end; bits &= bits - 1)
            *blocks++ = (void *)(first + lowest_bit(bits) * size);
        *word = bits;
    }
    return count;
}

size_t slab_put(struct span *slab, void *const *blocks, size_t count)
{
    uintptr_t start = span_start(slab);
    size_t bytes = slab->bytes;
    size_t size_class = slab->size_class;
    size_t done = 0;
    for (; done < count && (uintptr_t)blocks[done] - start < bytes; done++) {
        size_t index = size_class_blocks_in(size_class, (uintptr_t)blocks[done] - start);
        size_t *word = &slab->free_blocks[index / WORD_BITS];
        if (SNUG_UNLIKELY(*word & block_bit(index)))
            message_abort("double free", blocks[done]);
        *word |= block_bit(index);
    }
    slab->available = (uint16_t)(slab->available + done);
    slab->lent = (uint16_t)(slab->lent - done);
    return done;
}

bool slab_holds(const struct span *slab, uintptr_t address)
{
    size_t index = (address - span_start(slab)) / size_of(slab);
    return index >= slab->capacity || !(slab->carved & page_bit(index * size_of(slab) / PAGE)) ||
           (slab->free_blocks[index / WORD_BITS] & block_bit(index));
}

static bool holds_range(const struct span *slab, uintptr_t start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += size_of(slab))
        if (!slab_holds(slab, start + offset))
            return false;
    return slab_holds(slab, start + bytes - 1);
}

static size_t purge_range(struct span *slab, uintptr_t start, uintptr_t end)
{
    if (start == end)
        return 0;
    for (uintptr_t address = start; address < end; address += PAGE) {
        size_t page = (address - span_start(slab)) / PAGE;
        uncarve(slab, page);
        slab->purged |= page_bit(page);
    }
    return os_release((void *)start, end - start) ? end - start : 0;
}

size_t slab_purge(struct span *slab)
{
    size_t step = settings->os_page;
    size_t released = 0;
    uintptr_t run = SNUG_ALIGN_UP(step, span_start(slab));
    uintptr_t address = run;
    for (; address + step <= span_end(slab); address += step) {
        bool purged = slab->purged & page_bit((address - span_start(slab)) / PAGE);
        if (purged || !holds_range(slab, address, step)) {
            released += purge_range(slab, run, address);
            run = address + step;
        }
    }
    return released + purge_range(slab, run, address);
}
