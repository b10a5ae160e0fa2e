/* Stops a thread after each instruction of its calls in turn, and empties its cache meanwhile. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <signal.h>
#include <snug.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <x86intrin.h>

enum { TRAP_FLAG = 0x100, SIZE = 48, BLOCKS = 8 };

static atomic_int steps_left;
static atomic_int trims_finished_meanwhile;
static atomic_int trims_that_emptied;
static sem_t asked, trimmed;
static bool is_trim_pending;

/* Blocks that the trim frees are taken and overwritten, so that the owner would trip over them. */
static void *trim_when_asked(void *argument)
{
    while (sem_wait(&asked) == 0) {
        snug_trim();
        snug_class_usage usage;
        snug_get_class_usage(SIZE / 16 - 1, &usage, sizeof usage);
        trims_that_emptied += usage.cached_bytes == 0;
        void *blocks[200];
        for (size_t i = 0; i < COUNT(blocks); i++)
            blocks[i] = memset(snug_malloc(SIZE), 0xee, SIZE);
        for (size_t i = 0; i < COUNT(blocks); i++)
            snug_free(blocks[i]);
        sem_post(&trimmed);
    }
    return argument;
}

/* The trim has to wait if the step is under a lock. */
static void after_each_instruction([[maybe_unused]] int signal)
{
    if (--steps_left != 0)
        return;
    struct timespec deadline = {.tv_sec = time(nullptr) + 2};
    sem_post(&asked);
    /* NOLINTNEXTLINE(bugprone-signal-handler): the stepped code does not use it */
    is_trim_pending = sem_timedwait(&trimmed, &deadline) != 0;
    trims_finished_meanwhile += !is_trim_pending;
}

/* Returns false once the calls have fewer instructions than `step`. */
static bool preempt_at(int step)
{
    char *blocks[BLOCKS];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < BLOCKS; i++)
            blocks[i] = snug_malloc(SIZE);
        for (int i = 0; i < BLOCKS; i++)
            snug_free(blocks[i]);
    }
    blocks[0] = snug_malloc(SIZE);
    steps_left = step;
    __writeeflags(__readeflags() | TRAP_FLAG);
    blocks[1] = snug_malloc(SIZE);
    snug_free(blocks[0]);
    blocks[0] = snug_malloc(SIZE);
    __writeeflags(__readeflags() & ~TRAP_FLAG);
    if (is_trim_pending)
        sem_wait(&trimmed);
    is_trim_pending = false;

    for (int i = 0; i < BLOCKS; i++)
        memset(blocks[i] = i < 2 ? blocks[i] : snug_malloc(SIZE), i, SIZE);
    for (int i = 0; i < BLOCKS; i++) {
        cr_assert(bytes_are(blocks[i], SIZE, i), "step %d", step);
        snug_free(blocks[i]);
    }
    cr_assert(snug_check() && snug_stats().live_bytes == 0, "step %d", step);
    return steps_left <= 0;
}

Test(preemption, a_cache_may_be_emptied_after_any_instruction_of_its_owners)
{
    sem_init(&asked, 0, 0);
    sem_init(&trimmed, 0, 0);
    signal(SIGTRAP, after_each_instruction);
    thread_start(trim_when_asked, nullptr);
    int step = 1;
    while (preempt_at(step))
        step++;
    /* Inside a call the cache is left alone, and between calls it is emptied. */
    cr_assert(trims_finished_meanwhile > 60 && trims_that_emptied > 10 &&
                  trims_that_emptied < trims_finished_meanwhile - 10,
              "%d and %d of %d", trims_finished_meanwhile, trims_that_emptied, step);
}
