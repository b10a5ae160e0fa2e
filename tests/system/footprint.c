/* Freed memory serves other sizes or goes back, and untouched memory is never resident. */
#include "support/chain.h"
#include "support/support.h"
#include "support/usage.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Test(footprint, refilling_at_another_size_peaks_under_1_2_times)
{
    const size_t sizes[] = {64, 1000, 3 * MIB, 40000, 100 * MIB + 1, 500, 300 * KIB};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct chain chain = {};
        chain_fill(&chain, 16, sizes[i], 512 * MIB - sizes[i]);
        cr_assert(chain.bytes >= 512 * MIB - sizes[i]);
        cr_assert(usage_peak_resident() < 512 * MIB / 10 * 12, "%zu at size %zu",
                  usage_peak_resident(), sizes[i]);
        (i % 2 ? chain_free_scattered : chain_free)(&chain);
    }
}

static void idle(void)
{
    usleep(100000);
}

static void stay_busy(void)
{
    for (size_t i = 0; i < 10000; i++)
        free(malloc(16 + i % 200));
    usleep(100000);
}

static void check_release(size_t size, int rounds, void (*pass_a_tenth_of_a_second)(void))
{
    struct chain chain = {};
    while (rounds--) {
        chain_fill(&chain, 16, size, GIB);
        cr_assert(usage_resident() >= GIB);
        chain_free_scattered(&chain);
    }
    for (int tenth = 0; tenth < 50 && usage_resident() >= 100 * MIB; tenth++)
        pass_a_tenth_of_a_second();
    cr_assert(usage_resident() < 100 * MIB, "%zu", usage_resident());
    cr_assert(usage_threads() == 1);

    snug_trim();
    cr_assert(usage_resident() < GIB / 100, "%zu after a trim", usage_resident());
}

Test(footprint, a_freed_gib_of_small_blocks_goes_back_while_idle)
{
    check_release(512, 1, idle);
}

Test(footprint, a_freed_gib_of_medium_blocks_goes_back_while_busy)
{
    check_release(20000, 1, stay_busy);
}

/* Wanting memory again at once must not teach the heap to keep it all for ever. */
Test(footprint, a_gib_of_large_blocks_freed_twice_over_goes_back_while_idle)
{
    check_release(2 * MIB, 2, idle);
}

Test(footprint, one_freed_block_of_a_gib_goes_back_while_idle)
{
    check_release(GIB, 1, idle);
}

static void check_sparse(void *(*allocate)(size_t), size_t pages_touched)
{
    for (size_t size = 128 * KIB; size <= 512 * MIB; size *= 4) {
        static char *blocks[4096];
        size_t count = 512 * MIB / size;
        snug_trim();
        size_t before = usage_resident();
        for (size_t i = 0; i < count; i++) {
            blocks[i] = allocate(size);
            cr_assert(blocks[i] != nullptr);
            for (size_t page = 0; page < pages_touched; page++)
                blocks[i][size / pages_touched * page] = 1;
        }
        size_t touched = count * pages_touched * (size_t)sysconf(_SC_PAGESIZE);
        cr_assert(usage_resident() < before + touched + 8 * MIB, "%zu at size %zu",
                  usage_resident() - before, size);
        for (size_t i = 0; i < count; i++)
            free(blocks[i]);
    }
}

static void *zeroed(size_t size)
{
    return calloc(1, size);
}

static void *huge_page_aligned(size_t size)
{
    return snug_aligned_calloc(size < 2 * MIB ? size : 2 * MIB, 1, size);
}

static void check_every_sparse_use(void)
{
    check_sparse(zeroed, 0);
    check_sparse(huge_page_aligned, 0);
    check_sparse(zeroed, 2);
    check_sparse(malloc, 2);
}

Test(footprint, untouched_pages_stay_out_of_memory)
{
    check_every_sparse_use();
}

Test(footprint, untouched_pages_stay_out_of_memory_after_dense_use)
{
    struct chain kept = {};
    struct chain freed = {};
    chain_fill(&kept, 16, 256, 32 * MIB);
    chain_fill(&freed, 16, 512, 64 * MIB);
    chain_fill(&freed, 16, 4 * MIB, 128 * MIB);
    chain_free(&freed);
    check_every_sparse_use();
}

static size_t overhead_after_mixing(size_t rounds)
{
    static uint64_t seed;
    static void *buffers[8];
    static struct chain small;
    while (rounds--) {
        void **buffer = &buffers[random_below(&seed, COUNT(buffers))];
        free(*buffer);
        *buffer = aligned_alloc(64 << random_below(&seed, 16), 64 * KIB + random_below(&seed, MIB));
        chain_fill(&small, 16, 8 + random_size(&seed, 2000), small.bytes + 1);
    }
    return snug_stats().mapped_bytes - small.bytes;
}

Test(footprint, large_aligned_buffers_among_small_blocks_do_not_fragment_without_bound)
{
    size_t settled = overhead_after_mixing(20000);
    size_t later = overhead_after_mixing(140000);
    cr_assert(later < settled + settled / 2 && later < 200 * MIB, "%zu then %zu", settled, later);
}

Test(footprint, a_freed_2_mib_aligned_block_is_reused)
{
    for (size_t size = 1; size <= 16 * MIB; size *= 16) {
        void *previous = nullptr;
        int changes = 0;
        for (int round = 0; round < 200; round++) {
            void *block = aligned_alloc(2 * MIB, size);
            changes += block != previous;
            previous = block;
            cr_assert(snug_malloc(100) != nullptr);
            free(block);
        }
        cr_assert(changes <= 5, "%d addresses for size %zu", changes, size);
    }
}
