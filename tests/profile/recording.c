/* What the library records, read back from snug_write_profile. recording.sh runs it at each kind of
 * interval. */
#include "profile/table.h"
#include "support/support.h"

#include <alloca.h>
#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <snug/heap.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A site that has a stream to itself errs by two intervals, and by the rounding to whole blocks.
 * Over this many, a tenth is six standard deviations of that. */
enum { INTERVALS = 400 };

static const struct profile_table *table;
static const struct profile_process *process;

struct totals {
    struct profile_figures allocated, live, peak;
};

static struct totals save_profile(void)
{
    char path[] = "/tmp/snug-profile-XXXXXX";
    struct stat status;
    int fd = mkstemp(path);
    REQUIRE(fd >= 0 && !fchmod(fd, 0644) && snug_write_profile(path) && !fstat(fd, &status));
    REQUIRE((status.st_mode & 0777) == 0600);
    table = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    REQUIRE(!unlink(path) && !close(fd) && profile_table_is_valid(table, (size_t)status.st_size));
    process = profile_next_process(table, nullptr);

    struct totals totals = {};
    for (const struct profile_site *site = nullptr;
         (site = profile_next_site(table, process, site));) {
        profile_figures_add(&totals.allocated, &site->allocated, 1);
        profile_figures_add(&totals.live, &site->live, 1);
        profile_figures_add(&totals.peak, profile_site_peak(process, site), 1);
    }
    REQUIRE(totals.live.of[FIGURE_BYTES] == process->live);
    REQUIRE(totals.peak.of[FIGURE_BYTES] == process->peak);
    return totals;
}

/* How many blocks of `bytes` give a good estimate. */
static size_t enough(size_t bytes)
{
    if (!table)
        save_profile();
    return (size_t)INTERVALS * table->interval / bytes + 10;
}

static void expect_estimate(uint64_t estimate, uint64_t truth)
{
    uint64_t error = table->interval == 1 ? 0 : truth / 10;
    cr_expect(estimate >= truth - error && estimate <= truth + error, "%llu for %llu",
              (unsigned long long)estimate, (unsigned long long)truth);
}

static void expect_blocks(struct profile_figures figures, size_t count, size_t align, size_t size)
{
    size_t given = snug_aligned_good_size(align, size), plain = snug_good_size(size);
    size_t halved = snug_aligned_good_size(align / 2, size);
    size_t each[FIGURE_COUNT] = {1, given, given - plain, plain - size, given - halved};
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        expect_estimate(figures.of[i], (uint64_t)count * each[i]);
}

Test(recording, estimates_every_size_and_alignment)
{
    static const size_t sizes[] = {100, 1000, 3000, 40000, 60000, 100000, 3 * MIB};
    struct totals before = save_profile();
    for (size_t align = 16; align <= 64 * KIB; align *= 16) {
        for (const size_t *size = sizes; size < sizes + COUNT(sizes); size++) {
            size_t count = enough(snug_aligned_good_size(align, *size));
            for (size_t i = 0; i < count; i++)
                snug_free(snug_aligned_alloc(align, *size));
            struct totals after = save_profile(), change = after;
            profile_figures_add(&change.allocated, &before.allocated, -1);
            expect_blocks(change.allocated, count, align, *size);
            cr_expect_eq(after.live.of[FIGURE_BYTES], 0);
            before = after;
        }
    }
}

static void *make_chain(size_t count, size_t align, size_t size)
{
    void *first = nullptr;
    for (size_t i = 0; i < count; i++) {
        void **block = snug_aligned_calloc(align, 1, size);
        REQUIRE(bytes_are(block, size, 0) && (uintptr_t)block % align == 0);
        REQUIRE(snug_size(block) == snug_aligned_good_size(align, size));
        *block = first;
        first = block;
    }
    return first;
}

static void *free_chain(void *block)
{
    for (void *next; block; block = next) {
        next = *(void **)block;
        snug_free(block);
    }
    return nullptr;
}

Test(recording, keeps_the_peak_apart_from_the_end)
{
    size_t count = enough(256);
    thread_join(thread_start(free_chain, make_chain(2 * count, 256, 24)));
    void *kept = make_chain(count / 4, 1024, 600);
    struct totals totals = save_profile();
    expect_blocks(totals.peak, 2 * count, 256, 24);
    expect_blocks(totals.live, count / 4, 1024, 600);
    expect_estimate(process->latest.live, count / 4 * 1024);
    cr_expect(snug_check());
    free_chain(kept);
}

Test(recording, follows_a_block_through_realloc)
{
    size_t count = enough(3072);
    void **blocks = calloc(count, sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        char *block = memset(snug_malloc(1000), (int)i, 1000);
        blocks[i] = snug_realloc(snug_realloc(block, 3072), 3000);
        REQUIRE(!snug_realloc(blocks[i], SIZE_MAX / 2) && errno == ENOMEM);
        REQUIRE(bytes_are(blocks[i], 1000, (int)(i % 256)));
    }
    expect_blocks(save_profile().live, count, 16, 3000);
    for (size_t i = 0; i < count; i++)
        REQUIRE(!snug_realloc(blocks[i], 0));
    cr_expect_eq(save_profile().live.of[FIGURE_BYTES], 0);
    free(blocks);
}

Test(recording, follows_a_block_that_shrinks_in_place)
{
    void *block = snug_malloc(8 * MIB);
    cr_assert(snug_resize(block, 2 * MIB));
    struct totals totals = save_profile();
    cr_expect_eq(totals.live.of[FIGURE_BYTES], snug_size(block));
    cr_expect_eq(totals.peak.of[FIGURE_BYTES], 8 * MIB);
    snug_free(block);
}

Test(recording, gives_a_child_the_blocks_and_a_table_of_its_own)
{
    snug_free(snug_malloc(16 * MIB));
    void *block = snug_malloc(2 * MIB);
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(save_profile().peak.of[FIGURE_BYTES] == 2 * MIB);
        REQUIRE(process->pid == (uint32_t)getpid());
        snug_free(block);
        REQUIRE(save_profile().live.of[FIGURE_BYTES] == 0);
        _exit(EXIT_SUCCESS);
    }
    cr_assert(child_succeeds(child));
    cr_expect_eq(save_profile().live.of[FIGURE_BYTES], 2 * MIB);
    snug_free(block);
}

static void *churn(void *seed)
{
    void *blocks[64] = {};
    for (int i = 0; i < 3000; i++) {
        void **block = &blocks[random_below(seed, COUNT(blocks))];
        errno = EDOM;
        *block = snug_realloc(*block, random_size(seed, 100 * KIB));
        REQUIRE(*block && errno == EDOM);
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        snug_free(blocks[i]);
    return nullptr;
}

Test(recording, balances_while_threads_churn)
{
    uint64_t seeds[] = {1, 2, 3, 4};
    pthread_t threads[COUNT(seeds)];
    snug_free(snug_malloc(1)); /* as in any program, the heap has started before the threads do */
    for (size_t i = 0; i < COUNT(seeds); i++)
        threads[i] = thread_start(churn, &seeds[i]);
    save_profile();
    for (size_t i = 0; i < COUNT(seeds); i++)
        thread_join(threads[i]);
    struct totals totals = save_profile();
    cr_expect(bytes_are(&totals.live, sizeof totals.live, 0));
    cr_expect_gt(totals.allocated.of[FIGURE_BYTES], 30 * MIB);
    cr_expect(snug_check());
}

Test(recording, says_why_it_cannot_write)
{
    cr_expect(!snug_write_profile("/dev/null/profile") && errno == ENOTDIR);
    cr_expect(!snug_write_profile("/dev/full") && errno == ENOSPC);
}

#ifdef __GLIBC__
enum { DEPTH = 3 };
static uintptr_t returns[DEPTH];

[[gnu::noinline]] static void *descend(size_t level)
{
    static void *(*volatile again)(size_t) = descend;
    returns[level] = (uintptr_t)__builtin_return_address(0) & ~(uintptr_t)1;
    void *volatile block = level ? again(level - 1) : snug_malloc(2 * MIB);
    return block;
}

/* Without the file's place in memory, only the distance between two frames can be known. */
Test(recording, unwinds_through_every_caller)
{
    snug_free(descend(DEPTH - 1));
    save_profile();
    const struct profile_site *site = profile_next_site(table, process, nullptr);
    size_t found = 0;
    for (const struct profile_frame *frame = site->frames;
         frame + DEPTH <= site->frames + site->depth; frame++) {
        int32_t distance = (int32_t)(frame[2].address - frame[1].address);
        if (frame[0].address == frame[1].address &&
            labs(distance - (long)(returns[2] - returns[1])) <= 1)
            found += strstr(profile_module_of(table, *frame)->path, "recording") != nullptr;
    }
    cr_expect_eq(found, 1);
}

[[gnu::noinline]] static void allocate_sample(void)
{
    snug_free(snug_malloc(2 * MIB));
    __asm__ volatile("");
}

static size_t count_sites_with(size_t blocks)
{
    size_t count = 0;
    save_profile();
    for (const struct profile_site *site = nullptr;
         (site = profile_next_site(table, process, site));)
        count += site->allocated.of[FIGURE_BLOCKS] == blocks;
    return count;
}

Test(recording, tells_apart_stacks_of_equal_depth)
{
    for (volatile int round = 0; round < 11; round++) {
        allocate_sample();
        if (round < 7)
            allocate_sample();
    }
    cr_expect_eq(count_sites_with(11), 1);
    cr_expect_eq(count_sites_with(7), 1);
}

enum { STACK_BYTES = 4 << 20, STACK_CUT = 32 << 10 };

/* Each call allocates from the address where the first did, wherever its own stack begins. */
static void *allocate_at_one_address(void *unused)
{
    static uintptr_t address;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    address = address ? address : frame - STACK_CUT * 3 / 2;
    *(volatile char *)alloca(frame - address) = 1;
    allocate_sample();
    __asm__ volatile("");
    return unused;
}

Test(recording, survives_a_shorter_stack_in_the_place_of_another)
{
    char *stack =
        mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t top = STACK_BYTES; top >= STACK_BYTES - STACK_CUT; top -= STACK_CUT) {
        pthread_attr_t attributes;
        pthread_t thread;
        REQUIRE(!pthread_attr_init(&attributes) && !pthread_attr_setstack(&attributes, stack, top));
        REQUIRE(!pthread_create(&thread, &attributes, allocate_at_one_address, nullptr));
        thread_join(thread);
        REQUIRE(mmap(stack, top, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                     -1, 0) == stack);
        REQUIRE(!mprotect(stack + top - STACK_CUT, STACK_CUT, PROT_NONE));
    }
    cr_expect_eq(count_sites_with(2), 1);
}
#endif
