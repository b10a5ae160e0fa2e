/* Calls at the edges of a process's life: before every constructor, inside C library calls that
 * the allocator itself makes, in fork handlers older than its own, and after every destructor. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <snug.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* More than glibc holds without allocating, of keys, fork handlers and exit handlers alike. */
enum { REGISTRATIONS = 70 };

static void *earliest_block;
static thread_local int handler_calls;

static void allocate_at_every_tier(void)
{
    for (size_t size = 16; size <= 64 * MIB; size *= 4) {
        char *block = malloc(size);
        REQUIRE(snug_size(block) >= size);
        block[size - 1] = 1;
        free(block);
    }
    snug_trim();
    handler_calls++;
}

static void do_nothing(void)
{
}

static void run_before_any_constructor(void)
{
    free(nullptr);
    pthread_atfork(allocate_at_every_tier, allocate_at_every_tier, allocate_at_every_tier);
    for (int i = 0; i < REGISTRATIONS; i++) {
        pthread_key_t key;
        REQUIRE(pthread_key_create(&key, nullptr) == 0);
        REQUIRE(pthread_atfork(do_nothing, nullptr, nullptr) == 0 && atexit(do_nothing) == 0);
    }
    earliest_block = calloc(1, 100);
    allocate_at_every_tier();
}

/* musl runs no .preinit_array; the earliest constructor is the closest it has. */
#ifdef __GLIBC__
[[gnu::section(".preinit_array"), gnu::used]]
#else
[[gnu::section(".init_array.00000"), gnu::used]]
#endif
static void (*const earliest_call)(void) = run_before_any_constructor;

[[gnu::destructor(101)]] static void run_after_other_destructors(void)
{
    free(earliest_block);
    allocate_at_every_tier();
}

Test(lifetime, a_block_from_before_any_constructor_is_the_heaps)
{
    cr_assert(snug_size(earliest_block) == 112 && bytes_are(earliest_block, 100, 0));
}

static void *allocate_on_thread(void *argument)
{
    allocate_at_every_tier();
    return argument;
}

/* The handlers are this thread's first calls. */
static void *fork_and_wait(void *argument)
{
    pid_t child = fork();
    if (child == 0)
        _exit(handler_calls != 4 || !snug_check());
    REQUIRE(child_succeeds(child) && handler_calls == 4);
    return argument;
}

Test(lifetime, fork_handlers_older_and_newer_than_the_heaps_may_allocate)
{
    pthread_atfork(allocate_at_every_tier, allocate_at_every_tier, allocate_at_every_tier);
    thread_join(thread_start(fork_and_wait, nullptr));
    cr_assert(snug_check());
}

Test(lifetime, the_c_library_may_allocate_to_hold_the_heaps_thread_key)
{
    size_t threads = snug_stats().threads;
    for (int round = 0; round < 20; round++)
        thread_join(thread_start(allocate_on_thread, nullptr));
    cr_assert(snug_stats().threads <= threads && snug_check());
}

static pthread_key_t late_key;

static void allocate_in_the_last_round(void *argument)
{
    uintptr_t round = (uintptr_t)argument;
    if (round < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(late_key, (void *)(round + 1));
        return;
    }
    for (size_t size = 16; size <= 64 * KIB; size *= 4)
        free(memset(malloc(size), 1, size));
}

static void *set_late_key(void *argument)
{
    pthread_setspecific(late_key, (void *)1);
    return argument;
}

/* No destructor of the heap's runs after that call, and the next thread reuses the stack. */
Test(lifetime, a_threads_first_call_may_come_from_its_last_destructor)
{
    pthread_key_create(&late_key, allocate_in_the_last_round);
    size_t mapped = snug_stats().mapped_bytes;
    for (int round = 0; round < 500; round++)
        thread_join(thread_start(set_late_key, nullptr));
    snug_trim();
    cr_assert(snug_check());
    cr_assert(snug_stats().mapped_bytes < mapped + 16 * MIB, "%zu", snug_stats().mapped_bytes);
}

static void *return_at_once(void *argument)
{
    return argument;
}

/* glibc leaves the late thread's key set for the next thread on that stack, which has no cache. */
Test(lifetime, a_thread_does_not_inherit_the_cache_of_one_that_allocated_too_late)
{
    pthread_key_create(&late_key, allocate_in_the_last_round);
    size_t threads = snug_stats().threads;
    for (int round = 0; round < 50; round++) {
        thread_join(thread_start(set_late_key, nullptr));
        snug_trim();
        thread_join(thread_start(return_at_once, nullptr));
    }
    snug_trim();
    cr_assert(snug_check() && snug_stats().threads <= threads + 2, "%zu", snug_stats().threads);
}
