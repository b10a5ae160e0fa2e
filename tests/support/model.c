#include "support/model.h"

#include "support/support.h"

#include <errno.h>
#include <snug/align.h>
#include <snug/heap.h>

/* Only some bytes of a block carry its pattern, ever further apart, so that large blocks stay
 * cheap. Which ones does not depend on the block's size, so they survive a realloc. */
static size_t next_sample(size_t offset)
{
    return offset + 1 + offset / 32;
}

static unsigned char pattern(const struct model_block *block, size_t offset)
{
    return (unsigned char)((block->tag + offset * 7) | 1);
}

static void paint(const struct model_block *block)
{
    for (size_t offset = 0; offset < block->size; offset = next_sample(offset))
        block->start[offset] = pattern(block, offset);
    block->start[block->size - 1] = pattern(block, block->size - 1);
}

static void check_paint(const struct model_block *block, const unsigned char *start, size_t kept)
{
    size_t last = block->size - 1;
    for (size_t offset = 0; offset < kept && offset <= last; offset = next_sample(offset))
        REQUIRE(start[offset] == pattern(block, offset), "byte %zu of %zu", offset, block->size);
    REQUIRE(kept <= last || start[last] == pattern(block, last), "last of %zu", block->size);
}

static void check_intact(const struct model_block *block)
{
    REQUIRE(snug_size(block->start) == block->size, "%zu", block->size);
    if (block->start)
        check_paint(block, block->start, block->size);
}

static void check_zero(const unsigned char *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset = next_sample(offset))
        REQUIRE(start[offset] == 0, "byte %zu of %zu", offset, size);
    REQUIRE(start[size - 1] == 0, "last of %zu", size);
}

static void forget(struct model *model, struct model_block *block)
{
    model->live_bytes -= block->size;
    block->start = nullptr;
    block->size = 0;
}

static void record(struct model *model, struct model_block *block, unsigned char *start,
                   size_t align, size_t size)
{
    forget(model, block);
    size_t given = snug_size(start);
    REQUIRE(given >= size && given > 0, "%zu bytes for %zu", given, size);
    REQUIRE(snug_pointer_is_aligned(align, start) && snug_pointer_is_aligned(16, start));
    for (const struct model_block *other = model->blocks; other < model->blocks + MODEL_SLOTS;
         other++) {
        uintptr_t distance = (uintptr_t)other->start - (uintptr_t)start;
        REQUIRE(distance >= given && 0 - distance >= other->size, "%p overlaps", (void *)start);
    }
    *block = (struct model_block){start, given, (unsigned char)(block->tag + 2)};
    model->live_bytes += given;
    paint(block);
}

static bool failed_cleanly(const struct model *model, const struct model_block *block,
                           const void *result)
{
    if (result)
        return false;
    REQUIRE(model->may_fail && errno == ENOMEM, "errno %d", errno);
    check_intact(block);
    return true;
}

static void release(struct model *model, struct model_block *block)
{
    check_intact(block);
    errno = EILSEQ;
    snug_free(block->start);
    REQUIRE(errno == EILSEQ);
    forget(model, block);
}

/* An `align` of 1 stands for the calls that take none. */
static void replace(struct model *model, struct model_block *block, size_t align, size_t size,
                    bool zeroed)
{
    release(model, block);
    unsigned char *start;
    if (zeroed)
        start = align == 1 ? snug_calloc(size, 1) : snug_aligned_calloc(align, 1, size);
    else
        start = align == 1 ? snug_malloc(size) : snug_aligned_alloc(align, size);
    if (failed_cleanly(model, block, start))
        return;
    REQUIRE(snug_size(start) == snug_aligned_good_size(align, size), "%zu at %zu", size, align);
    if (zeroed)
        check_zero(start, snug_size(start));
    record(model, block, start, align, size);
}

static void reallocate(struct model *model, struct model_block *block, size_t align, size_t size)
{
    check_intact(block);
    errno = 0;
    unsigned char *start = align == 1 ? snug_realloc(block->start, size)
                                      : snug_aligned_realloc(block->start, align, size);
    if (failed_cleanly(model, block, start))
        return;
    if (block->start)
        check_paint(block, start, size);
    record(model, block, start, align, size);
}

static void resize(struct model *model, struct model_block *block, size_t size)
{
    if (!block->start)
        return;
    if (snug_resize(block->start, size)) {
        check_paint(block, block->start, size);
        record(model, block, block->start, 1, size);
    } else {
        REQUIRE(size > block->size, "could not shrink %zu to %zu", block->size, size);
        check_intact(block);
    }
}

void model_step(struct model *model, uint64_t choice)
{
    struct model_block *block = &model->blocks[random_below(&choice, MODEL_SLOTS)];
    size_t size = random_size(&choice, model->largest);
    if (block->size && block->size < model->largest && random_below(&choice, 4) == 0)
        size = block->size - block->size / 8 + random_size(&choice, block->size / 2);
    size_t align = 1;
    if (random_below(&choice, 2))
        for (size_t bound = random_size(&choice, model->largest); align <= bound / 2;)
            align *= 2;

    size_t operation = random_below(&choice, 200);
    if (operation < 100)
        replace(model, block, align, size, operation < 40);
    else if (operation < 150)
        reallocate(model, block, align, size);
    else if (operation < 170)
        resize(model, block, size);
    else if (operation < 199)
        release(model, block);
    else
        snug_trim();
}

void model_run(struct model *model, uint64_t seed, size_t steps)
{
    while (steps--)
        model_step(model, random_next(&seed));
}

void model_clear(struct model *model)
{
    for (size_t slot = 0; slot < MODEL_SLOTS; slot++)
        release(model, &model->blocks[slot]);
}
