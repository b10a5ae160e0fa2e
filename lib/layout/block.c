/* A header and several arrays in one block. */
#include <errno.h>
#include <snug/align.h>
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/layout.h>
#include <stdckdint.h>

static bool fail(int cause)
{
    errno = cause;
    return false;
}

static bool measure(const snug_part *parts, size_t count, snug_block *block)
{
    snug_block whole = {.align = 1};
    for (const snug_part *part = parts; count--; part++) {
        size_t bytes;
        if (!snug_is_power_of_two(part->align))
            return fail(EINVAL);
        if (ckd_mul(&bytes, part->count, part->size) ||
            !snug_align_up(part->align, whole.size, &whole.size) ||
            ckd_add(&whole.size, whole.size, bytes) || whole.size > PTRDIFF_MAX)
            return fail(ENOMEM);
        if (part->align > whole.align)
            whole.align = part->align;
    }
    *block = whole;
    return true;
}

/* The offset of a part that `measure` has accepted; moves `end` past it. */
static size_t advance(size_t *end, const snug_part *part)
{
    size_t offset = *end + snug_padding(part->align, *end);
    *end = offset + part->count * part->size;
    return offset;
}

static void *divide(void *memory, const snug_part *parts, size_t count, void **starts)
{
    size_t end = 0;
    for (size_t i = 0; memory && starts && i < count; i++)
        starts[i] = (char *)memory + advance(&end, &parts[i]);
    return memory;
}

bool snug_block_plan(const snug_part *parts, size_t count, snug_block *block, size_t *offsets)
{
    if (!measure(parts, count, block))
        return false;
    size_t end = 0;
    for (size_t i = 0; offsets && i < count; i++)
        offsets[i] = advance(&end, &parts[i]);
    return true;
}

void *snug_block_alloc(const snug_part *parts, size_t count, void **starts)
{
    snug_block block;
    if (!measure(parts, count, &block))
        return nullptr;
    return divide(snug_aligned_alloc(block.align, block.size), parts, count, starts);
}

void *snug_block_calloc(const snug_part *parts, size_t count, void **starts)
{
    snug_block block;
    if (!measure(parts, count, &block))
        return nullptr;
    return divide(snug_aligned_calloc(block.align, 1, block.size), parts, count, starts);
}

void *snug_arena_block_alloc(snug_arena *arena, const snug_part *parts, size_t count, void **starts)
{
    snug_block block;
    if (!measure(parts, count, &block))
        return nullptr;
    return divide(snug_arena_aligned_alloc(arena, block.align, block.size), parts, count, starts);
}
