/* What threads cost in memory: alive, asleep and gone. */
#include "support/chain.h"
#include "support/kernel.h"
#include "support/support.h"
#include "support/usage.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <snug.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_barrier_t asleep;
static pthread_barrier_t wake;

static void prepare_sleepers(unsigned count)
{
    pthread_barrier_init(&asleep, nullptr, count + 1);
    pthread_barrier_init(&wake, nullptr, count + 1);
}

static void sleep_until_woken(void)
{
    pthread_barrier_wait(&asleep);
    pthread_barrier_wait(&wake);
}

static void wake_sleepers(const pthread_t *threads, size_t count)
{
    pthread_barrier_wait(&wake);
    while (count--)
        thread_join(threads[count]);
}

/* Returns one block, so that something of each thread's stays behind. */
static void *live_briefly(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    void *blocks[40];
    for (size_t i = 0; i < COUNT(blocks); i++) {
        size_t size = random_size(&seed, i ? 8 * KIB : 300 * KIB);
        blocks[i] = memset(malloc(size), 1, size);
    }
    void *kept = calloc(1, random_size(&seed, 200));
    for (size_t i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    return kept;
}

Test(thread_cost, ten_thousand_short_lives_leave_under_32_mib)
{
    size_t before = usage_resident();
    for (uintptr_t started = 0; started < 10000;) {
        pthread_t threads[10];
        for (size_t i = 0; i < COUNT(threads); i++)
            threads[i] = thread_start(live_briefly, (void *)started++);
        for (size_t i = 0; i < COUNT(threads); i++)
            thread_join(threads[i]);
    }
    cr_assert(usage_resident() < before + 32 * MIB, "%zu", usage_resident() - before);
}

static void *hold_a_few_blocks(void *argument)
{
    const size_t sizes[] = {24, 64, 200, 512, 1000, 3000};
    void *blocks[COUNT(sizes)];
    for (size_t i = 0; i < COUNT(sizes); i++)
        blocks[i] = memset(malloc(sizes[i]), 1, sizes[i]);
    sleep_until_woken();
    for (size_t i = 0; i < COUNT(sizes); i++)
        free(blocks[i]);
    return argument;
}

static void check_idle_threads(void)
{
    pthread_t threads[500];
    prepare_sleepers(COUNT(threads));
    size_t before = usage_resident();
    for (size_t i = 0; i < COUNT(threads); i++)
        threads[i] = thread_start(hold_a_few_blocks, nullptr);
    pthread_barrier_wait(&asleep);
    size_t each = (usage_resident() - before) / COUNT(threads);
    cr_assert(each < 64 * KIB, "%zu bytes each, stack included", each);
    wake_sleepers(threads, COUNT(threads));
}

Test(thread_cost, an_idle_thread_costs_under_64_kib)
{
    check_idle_threads();
}

Test(thread_cost, an_idle_thread_costs_under_64_kib_in_a_large_heap)
{
    struct chain chain = {};
    chain_fill(&chain, 16, 64, 64 * MIB);
    check_idle_threads();
}

static void stall_huge_advice(enum kernel_call call, [[maybe_unused]] size_t bytes, int advice)
{
    if (call == KERNEL_MADVISE && advice == MADV_HUGEPAGE)
        usleep(100000);
}

static void *take_a_slab(void *index)
{
    pthread_barrier_wait(&wake);
    for (int i = 0; i < 60; i++)
        memset(malloc(2 * KIB + 128 * ((uintptr_t)index % 16)), 1, 2 * KIB);
    return nullptr;
}

Test(thread_cost, threads_that_grow_the_heap_at_once_do_not_take_a_huge_page_each)
{
    pthread_t threads[48];
    struct chain chain = {};
    chain_fill(&chain, 16, 64, 100 * MIB);
    size_t before = usage_resident();
    kernel_observer = stall_huge_advice;
    pthread_barrier_init(&wake, nullptr, COUNT(threads) + 1);
    for (uintptr_t i = 0; i < COUNT(threads); i++)
        threads[i] = thread_start(take_a_slab, (void *)i);
    wake_sleepers(threads, COUNT(threads));
    cr_assert(usage_resident() < before + 40 * MIB, "%zu", usage_resident() - before);
}

struct order {
    size_t size;
    struct chain chain;
};

static void *fill_then_sleep(void *argument)
{
    struct order *order = argument;
    chain_fill(&order->chain, 16, order->size, 100 * MIB);
    sleep_until_woken();
    return nullptr;
}

Test(thread_cost, a_sleeping_threads_blocks_are_reusable_once_freed)
{
    size_t before = usage_resident();
    for (size_t size = 256; size <= MIB; size *= 16) {
        struct order order = {.size = size};
        prepare_sleepers(1);
        pthread_t sleeper = thread_start(fill_then_sleep, &order);
        pthread_barrier_wait(&asleep);
        chain_free(&order.chain);
        chain_fill(&order.chain, 16, size, 100 * MIB);
        cr_assert(usage_peak_resident() < before + 120 * MIB, "%zu at size %zu",
                  usage_peak_resident() - before, size);
        chain_free(&order.chain);
        wake_sleepers(&sleeper, 1);
    }
}

enum { HANDOVERS = 1000 };

static struct chain batches[2];
static pthread_barrier_t handover;

static void *consume(void *argument)
{
    for (int round = 0; round < HANDOVERS; round++) {
        pthread_barrier_wait(&handover);
        chain_free(&batches[round % 2]);
    }
    return argument;
}

Test(thread_cost, a_producer_and_consumer_reach_a_flat_footprint)
{
    const size_t sizes[] = {64, 200, 1500, 20000, 300000};
    pthread_barrier_init(&handover, nullptr, 2);
    pthread_t consumer = thread_start(consume, nullptr);
    size_t settled = 0;
    for (int round = 0; round < HANDOVERS; round++) {
        for (size_t i = 0; i < COUNT(sizes); i++)
            chain_fill(&batches[round % 2], 64, sizes[i], (i + 1) * 200 * KIB);
        pthread_barrier_wait(&handover);
        if (round == HANDOVERS / 5)
            settled = usage_peak_resident();
    }
    thread_join(consumer);
    cr_assert(usage_peak_resident() < settled + 4 * MIB && settled < 32 * MIB, "%zu then %zu",
              settled, usage_peak_resident());
}

static void *use_then_sleep(void *argument)
{
    struct chain chain = {};
    chain_fill(&chain, 16, (uintptr_t)argument, 64 * MIB);
    pthread_barrier_wait(&handover);
    chain_free_scattered(&chain);
    sleep_until_woken();
    return nullptr;
}

int malloc_trim(size_t pad);

static void *trim(void *argument)
{
    malloc_trim(0);
    return argument;
}

Test(thread_cost, trim_from_any_thread_returns_what_sleeping_threads_freed)
{
    pthread_t threads[16];
    prepare_sleepers(COUNT(threads));
    pthread_barrier_init(&handover, nullptr, COUNT(threads));
    size_t before = usage_resident();
    for (uintptr_t i = 0; i < COUNT(threads); i++)
        threads[i] = thread_start(use_then_sleep, (void *)((uintptr_t)200 << i));
    pthread_barrier_wait(&asleep);
    thread_join(thread_start(trim, nullptr));
    cr_assert(usage_resident() < before + 16 * MIB, "%zu", usage_resident() - before);
    wake_sleepers(threads, COUNT(threads));
}

static struct chain shares[64];

static void *free_share_then_sleep(void *share)
{
    chain_free_scattered(share);
    sleep_until_woken();
    return nullptr;
}

static void check_freed_gib_goes_back(size_t count)
{
    uint64_t seed = 1;
    for (size_t total = 0; total < GIB;) {
        struct chain *share = &shares[random_below(&seed, count)];
        size_t size = 16 * (1 + random_below(&seed, 64));
        chain_fill(share, 16, size, share->bytes + size);
        total += size;
    }
    pthread_t threads[COUNT(shares)];
    prepare_sleepers((unsigned)count);
    for (size_t i = 0; i < count; i++)
        threads[i] = thread_start(free_share_then_sleep, &shares[i]);
    pthread_barrier_wait(&asleep);
    cr_assert(usage_resident() < 100 * MIB, "%zu", usage_resident());
    wake_sleepers(threads, count);
}

Test(thread_cost, a_gib_of_mixed_blocks_freed_at_random_by_8_threads_that_then_sleep_goes_back)
{
    check_freed_gib_goes_back(8);
}

Test(thread_cost, a_gib_of_mixed_blocks_freed_at_random_by_64_threads_that_then_sleep_goes_back)
{
    check_freed_gib_goes_back(64);
}

static void *churn_then_sleep(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    char *blocks[100] = {};
    for (int step = 0; step < 5000; step++) {
        char **block = &blocks[random_below(&seed, COUNT(blocks))];
        size_t size = random_size(&seed, 256 * KIB) + 4 * KIB;
        free(*block);
        *block = malloc(size);
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of which slot holds which */
        for (size_t offset = 0; offset < size; offset += 4 * KIB)
            (*block)[offset] = 1;
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    pthread_barrier_wait(&handover);
    sleep_until_woken();
    return nullptr;
}

/* Churn, unlike one long run of frees, fills a thread's cache. */
static void check_sleeping_caches(size_t count)
{
    pthread_t threads[64];
    prepare_sleepers((unsigned)count);
    pthread_barrier_init(&handover, nullptr, 2);
    size_t before = usage_resident();
    for (uintptr_t i = 0; i < count; i++) {
        threads[i] = thread_start(churn_then_sleep, (void *)i);
        pthread_barrier_wait(&handover);
    }
    pthread_barrier_wait(&asleep);
    cr_assert(usage_resident() < before + 100 * MIB, "%zu with %zu threads",
              usage_resident() - before, count);
    malloc_trim(0);
    cr_assert(usage_resident() < before + 16 * MIB && snug_stats().cached_bytes < MIB,
              "%zu with %zu threads", usage_resident() - before, count);
    wake_sleepers(threads, count);
}

Test(thread_cost, caches_of_busy_threads_that_fall_asleep_stay_small_and_a_trim_empties_them)
{
    check_sleeping_caches(16);
    check_sleeping_caches(64);
}

/* Without this, the scheduler would decide how many requests are live at the peak. */
static sem_t serving;

static void *serve_then_sleep(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    void *blocks[200];
    for (int request = 0; request < 5; request++) {
        sem_wait(&serving);
        for (size_t i = 0; i < COUNT(blocks); i++) {
            size_t size = 16 * random_size(&seed, 2 * KIB);
            blocks[i] = memset(malloc(size), 1, size);
        }
        for (size_t i = 0; i < COUNT(blocks); i++)
            free(blocks[i]);
        sem_post(&serving);
    }
    sleep_until_woken();
    return nullptr;
}

Test(thread_cost, two_hundred_sleeping_workers_hold_under_100_mib)
{
    pthread_t threads[200];
    sem_init(&serving, 0, 16);
    prepare_sleepers(COUNT(threads));
    for (uintptr_t i = 0; i < COUNT(threads); i++)
        threads[i] = thread_start(serve_then_sleep, (void *)i);
    pthread_barrier_wait(&asleep);
    cr_assert(usage_peak_resident() < 100 * MIB, "%zu", usage_peak_resident());
    wake_sleepers(threads, COUNT(threads));
}
