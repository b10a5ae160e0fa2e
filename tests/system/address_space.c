/* Address space and mappings are scarce too. */
#include "support/chain.h"
#include "support/kernel.h"
#include "support/support.h"
#include "support/usage.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <snug.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define LIMIT (256 * MIB)

static void limit_address_space(void)
{
    cr_assert(setrlimit(RLIMIT_AS, &(struct rlimit){LIMIT, LIMIT}) == 0);
}

static void check_fills_the_limit(size_t align, size_t size)
{
    struct chain chain = {};
    errno = 0;
    chain_fill(&chain, align, size, LIMIT);
    cr_expect(errno == ENOMEM && chain.bytes > LIMIT / 10 * 8, "%zu bytes of size %zu at %zu",
              chain.bytes, size, align);
    (size >= 1000 ? chain_free_scattered : chain_free)(&chain);
}

Test(address_space, a_limit_of_256_mib_is_over_80_percent_usable_at_each_size_in_turn)
{
    limit_address_space();
    const size_t sizes[] = {16, 210 * MIB, 1000, 3 * MIB, 100, 34 * MIB, 5000, 300 * KIB, 40000};
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_fills_the_limit(16, sizes[i]);
    for (size_t align = 64 * KIB; align <= 16 * MIB; align *= 16)
        check_fills_the_limit(align, align);
    cr_assert(snug_check());
}

Test(address_space, running_out_again_and_again_leaves_the_heap_where_it_was)
{
    limit_address_space();
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    const size_t sizes[] = {210 * MIB, 1000, 3 * MIB, 100, 34 * MIB, 5000, 300 * KIB};
    check_fills_the_limit(16, 16);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct chain chain = {};
        chain_fill(&chain, 16, sizes[i], LIMIT);
        cr_assert(usage_mappings() < 250, "%zu at size %zu", usage_mappings(), sizes[i]);
        uintptr_t last = (uintptr_t)chain.first;
        lowest = last < lowest ? last : lowest;
        highest = last > highest ? last : highest;
        (sizes[i] >= 1000 ? chain_free_scattered : chain_free)(&chain);
    }
    cr_assert(highest - lowest < 4 * LIMIT, "moved by %zu bytes", (size_t)(highest - lowest));
}

static pthread_barrier_t step;

static void *fill_free_and_sleep(void *argument)
{
    check_fills_the_limit(16, 1000);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    return argument;
}

Test(address_space, what_a_sleeping_thread_freed_counts_towards_the_limit)
{
    limit_address_space();
    pthread_barrier_init(&step, nullptr, 2);
    pthread_t sleeper = thread_start(fill_free_and_sleep, nullptr);
    pthread_barrier_wait(&step);
    check_fills_the_limit(16, 3 * MIB);
    pthread_barrier_wait(&step);
    thread_join(sleeper);
}

Test(address_space, one_block_grows_to_over_80_percent_of_the_limit)
{
    limit_address_space();
    char *block = malloc(MIB);
    block[0] = 7;
    size_t size = MIB;
    for (char *grown; (grown = realloc(block, size + MIB)); size += MIB)
        block = grown;
    cr_assert(errno == ENOMEM && size > LIMIT / 10 * 8 && block[0] == 7, "%zu", size);
    free(block);
}

Test(address_space, a_refused_realloc_takes_none_of_the_limit)
{
    limit_address_space();
    void *block = malloc(2 * MIB);
    for (size_t size = PTRDIFF_MAX; size >= LIMIT; size /= 2)
        cr_assert(snug_realloc(block, size) == nullptr, "%zu", size);
    check_fills_the_limit(16, 5000);
    free(block);
}

/* mlockall counts address space, touched or not. Root is exempt from the limit. */
Test(address_space, a_small_heap_can_be_locked_under_the_usual_limit)
{
    const uid_t nobody = 65534;
    cr_assert(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 * MIB, 8 * MIB}) == 0);
    cr_assert(geteuid() != 0 || setuid(nobody) == 0);
    free(malloc(10));
    cr_assert(mlockall(MCL_CURRENT | MCL_FUTURE) == 0, "%zu", usage_address_space());
    cr_assert(snug_calloc(100, KIB) != nullptr);
}

/* The default vm.max_map_count is 65,530. */
Test(address_space, many_large_blocks_with_holes_between_need_few_mappings)
{
    enum { BLOCKS = 200000 };
    void **blocks = calloc(BLOCKS, sizeof *blocks);
    const size_t sizes[] = {10 * KIB, 140 * KIB, 1100 * KIB, 5 * MIB};
    for (size_t which = 0; which < COUNT(sizes); which++) {
        size_t fitting = PTRDIFF_MAX / sizes[which];
        size_t count = fitting < BLOCKS ? fitting : BLOCKS;
        for (size_t i = 0; i < count; i++)
            cr_assert((blocks[i] = malloc(sizes[which])) != nullptr, "%zu of %zu", i, sizes[which]);
        for (size_t parity = 0; parity < 2; parity++) {
            for (size_t i = parity; i < count; i += 2)
                free(blocks[i]);
            cr_assert(usage_mappings() < 6553, "%zu at size %zu", usage_mappings(), sizes[which]);
            snug_trim();
            cr_assert(usage_mappings() < 6553, "%zu at size %zu", usage_mappings(), sizes[which]);
        }
    }
    free(blocks);
}

/* Each move costs up to the block's size, whether bytes or page tables are copied. */
static void check_growth_is_linear(size_t align, size_t count, size_t final_size)
{
    char *blocks[2] = {};
    uint64_t moved = 0;
    for (size_t size = 4000; size <= final_size; size += 4000) {
        for (size_t i = 0; i < count; i++) {
            uintptr_t old = (uintptr_t)blocks[i];
            blocks[i] = align > 16 ? snug_aligned_realloc(blocks[i], align, size)
                                   : realloc(blocks[i], size);
            cr_assert(blocks[i] != nullptr, "%zu", size);
            moved += (uintptr_t)blocks[i] != old ? size : 0;
            blocks[i][size - 1] = 1;
        }
    }
    cr_assert(moved < 10 * (uint64_t)count * final_size, "%.0f bytes moved", (double)moved);
    for (size_t i = 0; i < count; i++) {
        for (size_t size = 4000; size <= final_size; size += 4000)
            cr_assert(blocks[i][size - 1] == 1, "%zu", size);
        free(blocks[i]);
    }
}

Test(address_space, growing_to_a_gib_in_small_steps_is_linear)
{
    check_growth_is_linear(16, 1, GIB);
    cr_assert(usage_peak_resident() < GIB / 10 * 12, "%zu", usage_peak_resident());
}

Test(address_space, growing_two_blocks_side_by_side_is_linear)
{
    check_growth_is_linear(16, 2, 64 * MIB);
    check_growth_is_linear(64 * KIB, 2, 64 * MIB);
}

Test(address_space, frequent_trims_do_not_use_up_a_limit)
{
    limit_address_space();
    static char *blocks[4096];
    uint64_t seed = 1;
    for (int turn = 1; turn <= 400000; turn++) {
        char **block = &blocks[random_below(&seed, COUNT(blocks))];
        free(*block);
        *block = malloc(random_size(&seed, turn % 50 ? 16 * KIB : 4 * MIB));
        cr_assert(*block != nullptr, "turn %d", turn);
        if (turn % 1000 == 0)
            snug_trim();
    }
    cr_assert(usage_address_space() < snug_stats().live_bytes / 2 * 3 + 64 * MIB &&
                  usage_mappings() < 200,
              "%zu in %zu mappings", usage_address_space(), usage_mappings());
}

Test(address_space, bursts_that_leave_survivors_reuse_their_addresses)
{
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        struct chain burst = {};
        chain_fill(&burst, 16, round % 2 ? 256 : 1000, 200 * MIB);
        for (void **block = burst.first, **next; block; block = next) {
            next = *block;
            if (random_below(&seed, 5000) != 0)
                free(block);
        }
    }
    cr_assert(usage_address_space() < 364 * MIB, "%zu", usage_address_space());
}

Test(address_space, blocks_shrunk_to_fit_or_of_mixed_sizes_fill_a_limit)
{
    limit_address_space();
    size_t kept = 0;
    for (void *block; (block = malloc(MIB)) && realloc(block, 70 * KIB); kept += 70 * KIB)
        if (malloc(128 * KIB))
            kept += 128 * KIB;
    cr_assert(kept > LIMIT / 10 * 8, "%zu", kept);
}

Test(address_space, growing_to_a_gib_at_a_large_alignment_never_holds_two_copies)
{
    check_growth_is_linear(sizeof(void *) == 8 ? 2 * MIB : 8 * KIB, 1, GIB);
    cr_assert(usage_peak_resident() < GIB / 10 * 12, "%zu", usage_peak_resident());
}

#if UINTPTR_MAX > UINT32_MAX
Test(address_space, requests_that_can_never_succeed_leave_no_holes)
{
    enum { BLOCKS = 4000 };
    void **blocks = calloc(BLOCKS, sizeof *blocks);
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(200 * KIB);
    for (size_t i = 0; i < BLOCKS; i += 2)
        free(blocks[i]);
    cr_assert(snug_malloc(PTRDIFF_MAX - 64 * KIB) == nullptr);
    cr_assert(usage_mappings() < 200, "%zu", usage_mappings());
    free(blocks);
}
#endif

enum { RIVAL_BYTES = 16 * MIB };
static void *rival_block;

static void *allocate_as_rival(void *argument)
{
    rival_block = malloc(RIVAL_BYTES);
    return argument;
}

static void grow_in_between(enum kernel_call call, size_t bytes, [[maybe_unused]] int advice)
{
    if (call == KERNEL_MMAP && bytes >= RIVAL_BYTES) {
        kernel_observer = nullptr;
        thread_join(thread_start(allocate_as_rival, nullptr));
    }
}

/* Otherwise the two blocks' pages could never merge. */
Test(address_space, threads_that_grow_the_heap_at_once_get_adjoining_addresses)
{
    kernel_observer = grow_in_between;
    uintptr_t block = (uintptr_t)malloc(RIVAL_BYTES);
    cr_assert((uintptr_t)rival_block - block < 2 * RIVAL_BYTES, "%p after %#zx", rival_block,
              (size_t)block);
}
