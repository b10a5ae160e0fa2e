/* What a request costs: every size against every alignment, on cold and warm heaps. */
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <unistd.h>

/* Every size while they are few, then each side of sixteen steps a doubling. */
static size_t next_size(size_t size)
{
    if (size < 1100)
        return size + 1;
    size_t step = (size_t)1 << (63 - __builtin_clzll(size) - 4);
    return size % step == 0 ? size + 1 : SNUG_ALIGN_UP(step, size);
}

static void check_price(size_t align, size_t size, size_t given)
{
    size_t rounded = SNUG_ALIGN_UP(align < 16 ? 16 : align, size ? size : 1);
    size_t slack = rounded <= 1024 ? 0 : rounded / 16;
    cr_assert(given >= rounded && given - rounded <= slack, "%zu for %zu at %zu", given, size,
              align);
}

/* Several at once, so that blocks beyond a slab's first are seen. */
static void check_blocks(size_t align, size_t size)
{
    size_t good = snug_aligned_good_size(align, size);
    check_price(align, size, good);
    unsigned char *blocks[3];
    for (size_t i = 0; i < COUNT(blocks); i++) {
        blocks[i] = align == 1 ? snug_malloc(size) : snug_aligned_alloc(align, size);
        cr_assert(blocks[i] != nullptr, "%zu at %zu", size, align);
        cr_assert((uintptr_t)blocks[i] % align == 0 && (uintptr_t)blocks[i] % 16 == 0);
        cr_assert(snug_size(blocks[i]) == good, "%zu at %zu", size, align);
        blocks[i][0] = blocks[i][good - 1] = (unsigned char)i;
    }
    for (size_t i = 0; i < COUNT(blocks); i++) {
        cr_assert(blocks[i][0] == i && blocks[i][good - 1] == i, "%zu at %zu", size, align);
        snug_free(blocks[i]);
    }
}

static void sweep(void)
{
    for (size_t align = 1; align <= 16 * MIB; align *= 2)
        for (size_t size = 0; size <= 16 * MIB; size = next_size(size))
            if (align <= 64 * KIB || size <= 1 || size >= align / 2)
                check_blocks(align, size);
    cr_assert(snug_check());
}

Test(sizes, sweep_on_a_cold_heap)
{
    sweep();
    cr_assert(snug_stats().live_bytes == 0);
}

Test(sizes, sweep_on_a_warm_heap)
{
    struct model model = {.largest = 2 * MIB};
    model_run(&model, 1, 3000);
    sweep();
    model_clear(&model);
}

Test(sizes, a_first_call_is_aligned_at_every_alignment)
{
    for (size_t align = 1; align <= 64 * MIB; align *= 2) {
        pid_t child = fork();
        if (child == 0) {
            void *block = snug_aligned_alloc(align, 24);
            _exit(!block || (uintptr_t)block % align != 0 ||
                  snug_size(block) != snug_aligned_good_size(align, 24));
        }
        cr_assert(child_succeeds(child), "%zu", align);
    }
}

Test(sizes, small_sizes_round_to_sixteen)
{
    cr_assert(snug_good_size(0) == 16);
    for (size_t size = 1; size <= 1024; size++)
        cr_assert(snug_good_size(size) == (size + 15) >> 4 << 4, "%zu", size);
}

Test(sizes, good_sizes_are_tight_ordered_and_their_own_good_size)
{
    for (size_t align = 1; align <= PTRDIFF_MAX / 16; align *= 2) {
        size_t previous = 0;
        for (size_t size = 0; size <= PTRDIFF_MAX / 16; size = next_size(size)) {
            size_t good = snug_aligned_good_size(align, size);
            check_price(align, size, good);
            cr_assert(good >= previous && snug_aligned_good_size(align, good) == good);
            cr_assert(align > 16 || snug_good_size(size) == good, "%zu", size);
            previous = good;
        }
    }
}

Test(sizes, alignment_has_no_limit)
{
    size_t align = sizeof(void *) == 8 ? 4 * GIB : 256 * MIB;
    char *block = snug_aligned_alloc(align, 1);
    cr_assert(block != nullptr && (uintptr_t)block % align == 0);
    check_price(align, 1, snug_size(block));
    snug_free(block);
}

Test(sizes, new_takes_size_and_alignment_from_the_type)
{
    struct line {
        alignas(64) char bytes[65];
    };
    struct pages {
        alignas(8192) char bytes[100000];
    };
    for (int round = 0; round < 100; round++) {
        char *byte = SNUG_NEW(char);
        struct line *line = SNUG_NEW(struct line);
        struct pages *pages = SNUG_NEW(struct pages);
        cr_assert(snug_size(byte) == 16);
        cr_assert((uintptr_t)line % 64 == 0 && snug_size(line) == 128);
        cr_assert((uintptr_t)pages % 8192 == 0 && snug_size(pages) >= sizeof *pages);
        SNUG_DELETE(byte);
        SNUG_DELETE(line);
        SNUG_DELETE(pages);
    }
    SNUG_DELETE((struct line *)nullptr);
    cr_assert(snug_stats().live_bytes == 0);
}
