/* fork amid threads that are inside the allocator. */
#include "heap/careful_library.h"
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <snug.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool stop;

static void *run_model(void *seed)
{
    struct model model = {.largest = 3 * MIB};
    model_run(&model, (uintptr_t)seed, 100);
    model_clear(&model);
    return nullptr;
}

static void *churn_small_blocks(void *argument)
{
    uint64_t seed = (uintptr_t)argument;
    void *blocks[3000] = {};
    while (!stop) {
        size_t size = random_size(&seed, 2 * KIB);
        for (size_t i = 0; i < COUNT(blocks); i++)
            blocks[i] = malloc(size);
        for (size_t i = 0; i < COUNT(blocks); i++)
            free(blocks[i]);
    }
    return nullptr;
}

static void *start_and_end_threads(void *argument)
{
    for (uintptr_t seed = (uintptr_t)argument; !stop; seed++)
        thread_join(thread_start(run_model, (void *)seed));
    return nullptr;
}

/* stdio allocates while it holds locks that fork also takes. */
static void *allocate_under_stdio_locks(void *argument)
{
    while (!stop) {
        FILE *file = fopen("/dev/null", "w");
        REQUIRE(file != nullptr && fputs("text", file) >= 0);
        fflush(nullptr);
        fclose(file);
        snug_trim();
    }
    return argument;
}

Test(forks, the_child_has_a_whole_heap_whatever_other_threads_were_doing)
{
    void *(*const bodies[])(void *) = {churn_small_blocks, churn_small_blocks,
                                       start_and_end_threads, allocate_under_stdio_locks};
    pthread_t threads[COUNT(bodies)];
    for (uintptr_t i = 0; i < COUNT(bodies); i++)
        threads[i] = thread_start(bodies[i], (void *)i);

    struct model inherited = {.largest = MIB};
    for (uint64_t round = 0; round < 60; round++) {
        model_run(&inherited, round, 20);
        pid_t child = fork();
        if (child == 0) {
            alarm(300);
            model_run(&inherited, round + 1000, 100);
            model_clear(&inherited);
            snug_trim();
            _exit(!snug_check());
        }
        cr_assert(child_succeeds(child), "round %d", (int)round);
    }

    stop = true;
    for (size_t i = 0; i < COUNT(threads); i++)
        thread_join(threads[i]);
    model_clear(&inherited);
    cr_assert(snug_check());
}

static sem_t lock_is_held;

/* Gives fork the time to arrive at the lock that the caller holds. */
static void allocate_once_fork_waits(void)
{
    sem_post(&lock_is_held);
    usleep(100000);
    free(malloc(8 * MIB));
}

/* A deadlock ends at the alarm. */
static void fork_against(void *(*lock_holder)(void *))
{
    sem_init(&lock_is_held, 0, 0);
    alarm(120);
    pthread_t thread = thread_start(lock_holder, nullptr);
    sem_wait(&lock_is_held);
    pid_t child = fork();
    if (child == 0)
        _exit(!snug_check());
    cr_assert(child_succeeds(child));
    thread_join(thread);
}

static void *allocate_in_library(void *argument)
{
    careful_library_lock();
    allocate_once_fork_waits();
    careful_library_unlock();
    return argument;
}

Test(forks, a_thread_may_allocate_under_a_lock_that_a_librarys_fork_handler_takes)
{
    fork_against(allocate_in_library);
}

/* Other C libraries give a replacement malloc no way to take their stream locks first. */
#ifdef __GLIBC__
static ssize_t allocate_in_write([[maybe_unused]] void *cookie, [[maybe_unused]] const char *bytes,
                                 size_t size)
{
    allocate_once_fork_waits();
    return (ssize_t)size;
}

/* Stands for a getline that grows its buffer while another thread's fflush(NULL) waits for it. */
static void *allocate_in_flush(void *argument)
{
    FILE *stream = fopencookie(nullptr, "w", (cookie_io_functions_t){.write = allocate_in_write});
    fputs("text", stream);
    fflush(nullptr);
    fclose(stream);
    return argument;
}

Test(forks, a_thread_may_allocate_under_the_lock_on_all_streams)
{
    fork_against(allocate_in_flush);
}
#endif
