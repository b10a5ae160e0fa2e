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

/* A level-one cache has 64 sets of 8 lines or more. */
Test(packing, arrays_that_ask_for_little_alignment_start_in_different_cache_sets)
{
    const size_t sizes[] = {4096, 16384, 40000, 65536, 100000, 1000000, MIB, 8 * MIB};
    for (size_t align = 16; align <= 64; align *= 4) {
        for (size_t which = 0; which < COUNT(sizes); which++) {
            size_t in_set[64] = {};
            for (int i = 0; i < 32; i++) {
                uintptr_t array = (uintptr_t)snug_aligned_alloc(align, sizes[which]);
                cr_assert(array % align == 0 && ++in_set[array / 64 % 64] <= 8, "%zu",
                          sizes[which]);
            }
        }
    }
}

static snug_class_usage usage_of_class(size_t size, size_t align)
{
    snug_class_usage usage = {};
    for (size_t index = 0; usage.block_size != size || usage.alignment != align; index++)
        cr_assert(snug_get_class_usage(index, &usage, sizeof usage), "%zu at %zu", size, align);
    return usage;
}

static snug_heap_usage checked_usage(void)
{
    snug_heap_usage usage;
    snug_get_usage(&usage, sizeof usage);
    cr_assert(usage.live_bytes + usage.cached_bytes + usage.fragmented_bytes + usage.kept_bytes +
                  usage.released_bytes + usage.metadata_bytes ==
              usage.mapped_bytes);
    return usage;
}

Test(packing, usage_separates_live_cached_and_fragmented_bytes_by_class)
{
    static void *blocks[1024];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = snug_malloc(250);
    cr_assert(snug_malloc(8192) && snug_aligned_alloc(4096, 8192) &&
              snug_aligned_alloc(4096, 8192));
    cr_assert(usage_of_class(8192, 64).live_bytes == 8192);
    cr_assert(usage_of_class(8192, 8192).live_bytes == 2 * 8192);
    for (size_t i = 0; i < COUNT(blocks); i += 2)
        snug_free(blocks[i]);
    snug_class_usage freed = usage_of_class(256, 256);
    cr_assert(freed.live_bytes == 512 * 256 && freed.cached_bytes > 0);
    cr_assert(checked_usage().live_bytes == freed.live_bytes + 3 * 8192);

    snug_trim();
    snug_class_usage trimmed = usage_of_class(256, 256);
    cr_assert(trimmed.cached_bytes == 0 && trimmed.fragmented_bytes == 512 * 256, "%zu",
              trimmed.fragmented_bytes);
    cr_assert(checked_usage().cached_bytes == 0);
}

Test(packing, usage_counts_little_as_fragmented_once_every_block_is_free)
{
    static void *blocks[20000];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = snug_malloc(256);
    for (size_t i = 0; i < COUNT(blocks); i++)
        snug_free(blocks[i]);
    cr_assert(checked_usage().fragmented_bytes < MIB / 2, "%zu", checked_usage().fragmented_bytes);
}

Test(packing, usage_fills_a_shorter_or_a_longer_struct)
{
    size_t words[16];
    cr_assert(snug_malloc(100) != nullptr);
    snug_get_usage(memset(words, 1, sizeof words), sizeof *words);
    cr_assert(words[0] == 112 && bytes_are(&words[1], sizeof *words, 1));
    snug_get_usage(memset(words, 1, sizeof words), sizeof words);
    cr_assert(words[0] == 112 && words[COUNT(words) - 1] == 0);
}
