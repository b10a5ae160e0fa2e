/* How blocks lie in memory. Under Valgrind the heap spaces them out on purpose. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <string.h>

Test(packing, aligned_blocks_have_no_header_or_gap)
{
    for (size_t align = 16; align <= 4096; align *= 2) {
        static void *blocks[2000];
        size_t neighbours = 0;
        for (size_t i = 0; i < COUNT(blocks); i++) {
            blocks[i] = snug_aligned_alloc(align, align);
            uintptr_t distance = (uintptr_t)blocks[i] - (uintptr_t)blocks[i ? i - 1 : 0];
            neighbours += distance == align || distance == 0 - align;
        }
        cr_assert(neighbours > COUNT(blocks) / 2, "%zu at %zu", neighbours, align);
        for (size_t i = 0; i < COUNT(blocks); i++)
            snug_free(blocks[i]);
    }
}

Test(packing, resize_frees_the_tail_of_a_large_block_and_can_take_it_back)
{
    void *block = memset(snug_malloc(3 * MIB), 3, 3 * MIB);
    cr_assert(snug_resize(block, 2 * MIB));
    cr_assert(snug_size(block) < 3 * MIB && snug_stats().live_bytes == snug_size(block));
    cr_assert(snug_resize(block, 3 * MIB));
    cr_assert(snug_size(block) >= 3 * MIB && bytes_are(block, 2 * MIB, 3));
    snug_free(block);
}

Test(packing, stats_follow_a_block_from_live_to_given_back)
{
    cr_assert(snug_stats().live_bytes == 0);
    void *small = snug_malloc(100);
    void *large = memset(snug_malloc(2 * MIB), 1, 2 * MIB);
    snug_heap_stats held = snug_stats();
    cr_assert(held.live_bytes == 112 + snug_size(large) && held.threads == 1);
    cr_assert(held.mapped_bytes >=
              held.live_bytes + held.cached_bytes + held.retained_bytes + held.metadata_bytes);

    snug_free(small);
    snug_free(large);
    snug_heap_stats freed = snug_stats();
    cr_assert(freed.live_bytes == 0 && freed.cached_bytes + freed.retained_bytes >= 2 * MIB);

    cr_assert(snug_trim() >= 2 * MIB);
    cr_assert(snug_trim() == 0);
    cr_assert(snug_stats().cached_bytes == 0 && snug_stats().retained_bytes == 0);
}
