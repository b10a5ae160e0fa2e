/* No call keeps others waiting on the kernel, or does unbounded work for others' blocks. */
#include "support/chain.h"
#include "support/kernel.h"
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <snug.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

static sem_t asked, answered;
static atomic_size_t calls_seen;

/* The statistics take every lock that the heap has. */
static void *take_every_lock_when_asked(void *argument)
{
    while (sem_wait(&asked) == 0) {
        snug_stats();
        sem_post(&answered);
    }
    return argument;
}

static void wait_for_every_lock(enum kernel_call call, size_t bytes, int advice)
{
    struct timespec deadline = {.tv_sec = time(nullptr) + 60};
    sem_post(&asked);
    REQUIRE(sem_timedwait(&answered, &deadline) == 0, "call %d on %zu, advice %d", call, bytes,
            advice);
    calls_seen++;
}

static void *use_the_heap(void *argument)
{
    struct model model = {.largest = 40 * MIB};
    struct chain chain = {};
    model_run(&model, 1, 1500);
    for (size_t size = 100; size < 2 * MIB; size *= 20) {
        chain_fill(&chain, 16, size, 150 * MIB);
        chain_free_scattered(&chain);
    }
    model_clear(&model);
    snug_trim();
    return argument;
}

Test(latency, no_system_call_is_made_under_a_lock)
{
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    thread_start(take_every_lock_when_asked, nullptr);
    kernel_observer = wait_for_every_lock;
    thread_join(thread_start(use_the_heap, nullptr));
    cr_assert(calls_seen > 300, "%zu", calls_seen);
}

static void *trim(void *argument)
{
    snug_trim();
    return argument;
}

static void trim_during_a_move(enum kernel_call call, size_t, int)
{
    if (call == KERNEL_MREMAP) {
        thread_join(thread_start(trim, nullptr));
        calls_seen++;
    }
}

/* The freed blocks leave many descriptors for the trim to give back. */
Test(latency, a_trim_may_come_while_a_block_is_with_the_kernel)
{
    struct chain chain = {};
    char *block = malloc(8 * MIB);
    block[0] = 7;
    thread_join(thread_start(trim, nullptr));
    chain_fill(&chain, 16, 16, 80 * MIB);
    chain_free(&chain);
    kernel_observer = trim_during_a_move;
    block = snug_aligned_realloc(block, 64, 400 * MIB);
    kernel_observer = nullptr;
    cr_assert(calls_seen > 0 && block[0] == 7 && snug_check());
    chain_fill(&chain, 16, 16, 80 * MIB);
    cr_assert(snug_check());
}

static atomic_size_t calls_made;

static void count_calls(enum kernel_call, size_t, int)
{
    calls_made++;
}

Test(latency, no_free_pays_for_the_whole_heap)
{
    enum { BLOCKS = GIB / (4 * KIB) };
    void **blocks = calloc(BLOCKS, sizeof *blocks);
    uint64_t seed = 1;
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(4000);
    random_shuffle(&seed, blocks, BLOCKS);
    kernel_observer = count_calls;
    size_t most = 0;
    for (size_t i = 0; i < BLOCKS; i++) {
        size_t calls = calls_made;
        free(blocks[i]);
        most = calls_made - calls > most ? calls_made - calls : most;
    }
    cr_assert(most > 0 && most < 1500 && most < calls_made / 4, "%zu of %zu", most, calls_made);
}
