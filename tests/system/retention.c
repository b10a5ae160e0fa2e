/* What is kept is what is wanted again, and what is said to be given back is back. */
#include "support/chain.h"
#include "support/kernel.h"
#include "support/support.h"
#include "support/usage.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <malloc.h>
#include <snug.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static void repeat_burst(size_t size, size_t total, int rounds)
{
    while (rounds--) {
        struct chain chain = {};
        chain_fill(&chain, 16, size, total);
        chain_free(&chain);
    }
}

static atomic_size_t bytes_dropped;

static void count_drops(enum kernel_call call, size_t bytes, int advice)
{
    if (call == KERNEL_MUNMAP || advice == MADV_DONTNEED)
        bytes_dropped += bytes;
}

/* A slow machine may let an epoch end in mid-burst, which rightly gives a part back. */
Test(retention, a_repeated_burst_is_kept_at_any_size_but_the_kernel_may_take_it)
{
    const size_t total = 700 * MIB;
    repeat_burst(200 * KIB, total, 4);
    kernel_observer = count_drops;
    repeat_burst(200 * KIB, total, 6);
    cr_assert(bytes_dropped < total, "%zu", bytes_dropped);
    cr_assert(usage_resident() - usage_reclaimable() < 100 * MIB, "%zu less %zu", usage_resident(),
              usage_reclaimable());
}

/* Thread stacks and mapped files need addresses too, and cannot ask the heap for them. */
Test(retention, a_repeated_burst_gives_its_addresses_back_where_they_are_limited)
{
    cr_assert(setrlimit(RLIMIT_AS, &(struct rlimit){GIB, GIB}) == 0);
    repeat_burst(200 * KIB, 700 * MIB, 4);
    cr_assert(usage_address_space() < 364 * MIB, "%zu", usage_address_space());
}

/* Every call here hits the cache. */
static void stay_busy_until_under(size_t bytes)
{
    for (int millisecond = 0; millisecond < 6000 && usage_resident() >= bytes; millisecond++) {
        for (int i = 0; i < 20; i++)
            free(malloc(100));
        usleep(1000);
    }
    cr_assert(usage_resident() < bytes, "%zu", usage_resident());
}

Test(retention, a_busy_process_gives_back_a_burst_that_it_no_longer_repeats)
{
    repeat_burst(1000, 250 * MIB, 3);
    stay_busy_until_under(40 * MIB);
}

/* Leaves one block in each MiB. */
static void *thin_out(size_t total)
{
    struct chain chain = {};
    chain_fill(&chain, 16, KIB, total);
    size_t count = 0;
    for (void **block = chain.first, **next; block; block = next) {
        next = *block;
        if (count++ % 1024 != 0)
            free(block);
    }
    return chain.first;
}

Test(retention, a_busy_process_gives_back_the_pages_between_survivors)
{
    thin_out(400 * MIB);
    stay_busy_until_under(40 * MIB);
}

static atomic_size_t splits;

static void count_splits(enum kernel_call call, size_t bytes, int advice)
{
    enum { ADVICE_COLD = 20 };
    splits += call == KERNEL_MADVISE && advice == ADVICE_COLD && bytes == 2 * MIB;
}

/* Only root may ask the kernel about the page itself. */
static bool is_known_to_be_huge(const void *address)
{
    enum { FRAME_NUMBER_BITS = 55, HUGE_FLAG = 22 };
    uint64_t entry = 0;
    uint64_t flags = 0;
    int pages = open("/proc/self/pagemap", O_RDONLY);
    int frames = open("/proc/kpageflags", O_RDONLY);
    bool is_known =
        pread64(pages, &entry, 8, (off64_t)((uintptr_t)address / (size_t)getpagesize()) * 8) == 8 &&
        pread64(frames, &flags, 8, (off64_t)(entry % ((uint64_t)1 << FRAME_NUMBER_BITS)) * 8) == 8;
    close(pages);
    close(frames);
    return is_known && (flags >> HUGE_FLAG & 1);
}

Test(retention, a_trim_splits_the_huge_pages_that_it_releases_in_part)
{
    kernel_observer = count_splits;
    const void *survivor = thin_out(400 * MIB);
    snug_trim();
    snug_heap_usage usage;
    snug_get_usage(&usage, sizeof usage);
    cr_assert(splits >= 100 && !is_known_to_be_huge(survivor), "%zu", splits);
    cr_assert(usage.cached_bytes + usage.kept_bytes == 0 && usage.fragmented_bytes < 2 * MIB,
              "%zu, %zu", usage.kept_bytes, usage.fragmented_bytes);
    cr_assert(usage_resident() < 16 * MIB, "%zu", usage_resident());
}

#ifdef M_TRIM_THRESHOLD
Test(retention, a_reserve_stays_when_trimming_is_forbidden)
{
    cr_assert(mallopt(M_TRIM_THRESHOLD, -1) == 1);
    free(memset(malloc(200 * MIB), 1, 200 * MIB));
    for (int millisecond = 0; millisecond < 1200; millisecond++) {
        free(malloc(2 * MIB));
        usleep(1000);
    }
    cr_assert(usage_resident() - usage_reclaimable() > 200 * MIB, "%zu", usage_resident());
    size_t faults = usage_faults();
    struct chain chain = {};
    chain_fill(&chain, 16, 65000, 100 * MIB);
    cr_assert(usage_faults() - faults < 100, "%zu", usage_faults() - faults);
}
#endif

Test(retention, freeing_locked_pages_does_not_make_them_resident)
{
    enum { ON_FAULT = 1 };
    char *block = malloc(200 * MIB);
    block[0] = 1;
    cr_assert(mlock2(block + MIB, MIB, ON_FAULT) == 0);
    cr_assert(snug_malloc(200 * MIB) != nullptr);
    free(block);
    snug_trim();
    cr_assert(snug_calloc(1, 100 * MIB) != nullptr);
    cr_assert(usage_peak_resident() < 16 * MIB, "%zu", usage_peak_resident());
}

Test(retention, calloc_leaves_reused_sparse_blocks_sparse)
{
    for (size_t size = 70 * KIB; size < 8 * MIB; size *= 3) {
        static char *blocks[3000];
        size_t count = 200 * MIB / size;
        for (size_t step = 0; step < 4 * count; step++) {
            free(blocks[step % count]);
            *(blocks[step % count] = calloc(1, size)) = 1;
        }
        cr_assert(usage_resident() < 40 * MIB, "%zu at %zu", usage_resident(), size);
        while (count--) {
            free(blocks[count]);
            blocks[count] = nullptr;
        }
    }
}

Test(retention, calloc_does_not_call_the_kernel_for_each_short_sparse_block)
{
    enum { STEPS = 10000 };
    static char *blocks[16];
    size_t calls = 0;
    for (size_t step = 0; step < 2 * STEPS; step++) {
        calls = step == STEPS ? kernel_calls(KERNEL_MADVISE) : calls;
        free(blocks[step % COUNT(blocks)]);
        *(blocks[step % COUNT(blocks)] = calloc(1, 200 * KIB)) = 1;
    }
    calls = kernel_calls(KERNEL_MADVISE) - calls;
    cr_assert(calls < STEPS / 10, "%zu", calls);
}

Test(retention, calloc_does_not_refault_a_busy_buffer)
{
    for (size_t size = 100 * KIB; size < 32 * MIB; size *= 5) {
        size_t faults = 0;
        for (int round = 0; round < 22; round++) {
            faults = round == 2 ? usage_faults() : faults;
            free(memset(calloc(1, size), 1, size / 10 * 9));
        }
        cr_assert(usage_faults() - faults < 100 + size / (4 * KIB), "%zu at %zu",
                  usage_faults() - faults, size);
    }
}

Test(retention, advice_for_huge_pages_ends_when_the_pages_go_back)
{
    char *arrays[12];
    for (size_t i = 0; i < COUNT(arrays); i++) {
        arrays[i] = aligned_alloc(64 * KIB, 40 * MIB);
        madvise(arrays[i], 40 * MIB, MADV_HUGEPAGE);
        memset(arrays[i], 1, 40 * MIB);
        cr_assert(malloc(2 * MIB) != nullptr);
    }
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    for (int i = 0; i < 200; i++)
        *(char *)calloc(1, 2 * MIB) = 1;
    cr_assert(usage_resident() < 40 * MIB, "%zu", usage_resident());
}

static atomic_size_t bytes_allowed;

static void count_allowed(enum kernel_call call, size_t bytes, int advice)
{
    bytes_allowed += call == KERNEL_MADVISE && advice == MADV_HUGEPAGE ? bytes : 0;
}

Test(retention, blocks_that_get_filled_are_allowed_huge_pages)
{
    kernel_observer = count_allowed;
    for (size_t size = 64; size <= 8 * MIB; size *= 50) {
        struct chain chain = {};
        bytes_allowed = 0;
        chain_fill(&chain, 16, size, 400 * MIB);
        cr_assert(bytes_allowed > 200 * MIB, "%zu at %zu", bytes_allowed, size);
        chain_free(&chain);
        snug_trim();
    }
}

Test(retention, filled_calloc_blocks_are_allowed_huge_pages_while_others_are_reused)
{
    enum { SIZE = 6 * MIB, KEPT = 50 };
    kernel_observer = count_allowed;
    for (int i = 0; i < KEPT; i++) {
        free(memset(calloc(1, SIZE), 1, SIZE));
        free(memset(calloc(1, SIZE), 1, SIZE));
        cr_assert(memset(calloc(1, SIZE), 1, SIZE) != nullptr);
    }
    cr_assert(bytes_allowed > KEPT * SIZE / 2, "%zu", bytes_allowed);
}

#if UINTPTR_MAX > UINT32_MAX /* On 32-bit, addresses come before faults. */
Test(retention, kept_pages_are_used_before_released_ones_that_they_adjoin)
{
    enum { BLOCKS = 4, SIZE = 3 * MIB };
    char *blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = memset(malloc(SIZE), 1, SIZE);
    free(blocks[1]);
    snug_trim();
    uintptr_t place = (uintptr_t)blocks[2];
    free(blocks[2]);
    uintptr_t block = (uintptr_t)malloc(SIZE);
    cr_assert(block + MIB > place && block < place + MIB);
}

static void *zeroed(size_t size)
{
    return calloc(1, size);
}

static void churn_heads(void *(*allocate)(size_t), char **blocks, size_t count, int steps)
{
    static uint64_t seed;
    while (steps--) {
        char **block = &blocks[random_below(&seed, count)];
        free(*block);
        *(*block = allocate(MIB + random_below(&seed, 3 * MIB))) = 1;
    }
}

Test(retention, sparse_large_blocks_come_back_to_the_places_that_they_have_touched)
{
    void *(*const calls[])(size_t) = {malloc, zeroed};
    static char *blocks[40];
    for (size_t i = 0; i < COUNT(calls); i++) {
        churn_heads(calls[i], blocks, COUNT(blocks), 4000);
        size_t faults = usage_faults();
        churn_heads(calls[i], blocks, COUNT(blocks), 2000);
        cr_assert(usage_faults() - faults < 1000, "%zu", usage_faults() - faults);
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    cr_assert(snug_stats().live_bytes < MIB && snug_check(), "%zu", snug_stats().live_bytes);
    snug_trim();
    cr_assert(snug_stats().cached_bytes < MIB && usage_resident() < 16 * MIB);
}
#endif
