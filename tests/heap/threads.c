/* Blocks that cross threads, and the start and end of a thread's life. */
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <sched.h>
#include <snug.h>
#include <stdatomic.h>
#include <string.h>

enum { THREADS = 4 };

static void run_together(void *(*body)(void *))
{
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        threads[i] = thread_start(body, (void *)i);
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
}

static void check_nothing_is_left(void)
{
    cr_assert(snug_check());
    cr_assert(snug_stats().live_bytes == 0, "%zu", snug_stats().live_bytes);
    cr_assert(snug_stats().threads <= 1, "%zu", snug_stats().threads);
}

static struct model models[THREADS];
static pthread_barrier_t round_end;

/* Each round, every thread takes over the blocks of another. */
static void *run_each_model_in_turn(void *argument)
{
    uintptr_t number = (uintptr_t)argument;
    for (size_t round = 0; round < 8; round++) {
        struct model *model = &models[(number + round) % THREADS];
        model->largest = round % 2 ? 4 * KIB : 3 * MIB;
        model_run(model, number * 100 + round, 300);
        REQUIRE(snug_check());
        pthread_barrier_wait(&round_end);
    }
    model_clear(&models[number]);
    return nullptr;
}

Test(threads, pass_models_around)
{
    pthread_barrier_init(&round_end, nullptr, THREADS);
    run_together(run_each_model_in_turn);
    check_nothing_is_left();
}

static _Atomic(size_t *) mailboxes[512];

static void free_mail(size_t *block)
{
    REQUIRE(!block || (block[0] == (size_t)block && block[1] == snug_size(block)));
    snug_free(block);
}

static void *swap_blocks(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    for (int step = 1; step <= 40000; step++) {
        size_t *block = snug_malloc(16 * random_size(&seed, step % 64 ? 32 : 64 * KIB));
        block[0] = (size_t)block;
        block[1] = snug_size(block);
        free_mail(atomic_exchange(&mailboxes[random_below(&seed, COUNT(mailboxes))], block));
        if (step % 4000 == 0) {
            snug_trim();
            REQUIRE(snug_check() && snug_stats().mapped_bytes > 0);
        }
    }
    return nullptr;
}

Test(threads, free_each_others_blocks_while_trimming_and_checking)
{
    run_together(swap_blocks);
    for (size_t i = 0; i < COUNT(mailboxes); i++)
        free_mail(mailboxes[i]);
    check_nothing_is_left();
}

static void *leave_blocks([[maybe_unused]] void *argument)
{
    void **blocks = snug_calloc(1000, sizeof *blocks);
    for (size_t i = 0; i < 1000; i++)
        blocks[i] = memset(snug_malloc(1 + i), (int)i, 1 + i);
    return blocks;
}

static void *free_left_blocks(void *argument)
{
    void **blocks = argument;
    for (size_t i = 0; i < 1000; i++) {
        REQUIRE(bytes_are(blocks[i], 1 + i, (int)i));
        snug_free(blocks[i]);
    }
    snug_free(blocks);
    return nullptr;
}

Test(threads, blocks_outlive_their_thread_and_a_first_call_may_be_a_free)
{
    void *earlier = thread_join(thread_start(leave_blocks, nullptr));
    for (int round = 0; round < 10; round++) {
        void *later = thread_join(thread_start(leave_blocks, nullptr));
        thread_join(thread_start(free_left_blocks, earlier));
        earlier = later;
    }
    free_left_blocks(earlier);
    check_nothing_is_left();
}

static pthread_key_t key;

/* Asks to run again, so it also runs after the heap's own destructor. */
static void allocate_in_destructor(void *argument)
{
    uintptr_t runs_left = (uintptr_t)argument;
    free_left_blocks(leave_blocks(nullptr));
    snug_free(snug_realloc(snug_calloc(1, MIB), 2 * MIB));
    if (runs_left > 1)
        pthread_setspecific(key, (void *)(runs_left - 1));
}

static void *set_key(void *allocate_first)
{
    if (allocate_first)
        snug_free(snug_malloc(100));
    /* Not in the last round, when ThreadSanitizer has already let go of the thread. */
    pthread_setspecific(key, (void *)(PTHREAD_DESTRUCTOR_ITERATIONS - 1));
    return nullptr;
}

static void check_destructors(void)
{
    pthread_key_create(&key, allocate_in_destructor);
    for (int round = 0; round < 3; round++)
        run_together(set_key);
    check_nothing_is_left();
}

Test(threads, allocate_in_a_key_destructor_older_than_the_heaps)
{
    check_destructors();
}

Test(threads, allocate_in_a_key_destructor_newer_than_the_heaps)
{
    snug_free(snug_malloc(1));
    check_destructors();
}

static atomic_bool is_over;

static void *churn_and_verify(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    uint64_t *blocks[64] = {};
    while (!is_over) {
        uint64_t **block = &blocks[random_below(&seed, COUNT(blocks))];
        REQUIRE(!*block || ((*block)[0] == (uintptr_t)block && (*block)[1] == 1));
        snug_free(*block);
        *block = snug_malloc(16 + 16 * random_below(&seed, 3));
        (*block)[0] = (uintptr_t)block;
        (*block)[1] = 1;
        if (random_below(&seed, 1000) == 0)
            sched_yield();
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        snug_free(blocks[i]);
    return nullptr;
}

Test(threads, caches_are_emptied_while_their_owners_use_them)
{
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        threads[i] = thread_start(churn_and_verify, (void *)i);
    for (int round = 0; round < 1000; round++)
        snug_trim();
    is_over = true;
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
    check_nothing_is_left();
}

/* Each block is written in three places, which a later one in its pages must not show. */
static void *churn_sparsely(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    char *blocks[12] = {};
    for (int step = 0; step < 400; step++) {
        char **block = &blocks[random_below(&seed, COUNT(blocks))];
        size_t size = (1 + random_below(&seed, 4)) * 300 * KIB;
        snug_free(*block);
        *block = snug_calloc(1, size);
        for (size_t offset = 0; offset < size; offset += size / 3) {
            REQUIRE((*block)[offset] == 0, "at %zu of %zu", offset, size);
            (*block)[offset] = 1;
        }
        if (random_below(&seed, 200) == 0)
            snug_trim();
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        snug_free(blocks[i]);
    return nullptr;
}

Test(threads, sparse_zeroed_blocks_stay_zero_while_others_trim)
{
    run_together(churn_sparsely);
    check_nothing_is_left();
}
