/* Each misuse stops the program with one line that names the fault and the address. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <snug.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define DOUBLE_FREE "double free"
#define FOREIGN "free of a foreign pointer"
#define INTERIOR "free of an interior pointer"

enum { ABORTED = 99 };

static const size_t sizes[] = {16, 48, 1024, 5000, 40000, 200 * KIB, 2 * MIB};

/* As a crash handler might, this takes every lock of the heap's. */
static void exit_as_aborted([[maybe_unused]] int signal)
{
    alarm(60);
    snug_stats(); /* NOLINT(bugprone-signal-handler) */
    _exit(ABORTED);
}

static void *do_nothing(void *argument)
{
    return argument;
}

/* Runs `misuse` in a child, and returns its exit status and what it wrote to stderr. */
static int run_in_child(void (*misuse)(void *), void *address, char output[static 200])
{
    int ends[2];
    thread_join(thread_start(do_nothing, nullptr)); /* or the heap would skip its locks */
    cr_assert(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, exit_as_aborted);
        dup2(ends[1], STDERR_FILENO);
        misuse(address);
        _exit(0);
    }
    close(ends[1]);
    int status;
    cr_assert(waitpid(child, &status, 0) == child);
    ssize_t length = read(ends[0], output, 199);
    output[length > 0 ? length : 0] = '\0';
    close(ends[0]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool names(const char *output, const char *fault, const void *address)
{
    char expected[200];
    snprintf(expected, sizeof expected, "snug: %s: %p\n", fault, address);
    return strcmp(output, expected) == 0;
}

static void expect_stop(const char *fault, void (*misuse)(void *), void *address)
{
    char output[200];
    int status = run_in_child(misuse, address, output);
    cr_expect(status == ABORTED && names(output, fault, address),
              "expected \"%s\" for %p (size %zu), got status %d and \"%s\"", fault, address,
              snug_size(address), status, output);
}

/* A live neighbour keeps the block's pages mapped. */
static void expect_double_free_at_each_size(void (*misuse)(void *))
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        cr_assert(snug_malloc(sizes[i]) != nullptr);
        expect_stop(DOUBLE_FREE, misuse, snug_malloc(sizes[i]));
    }
}

static void free_twice(void *block)
{
    snug_free(block);
    snug_free(block);
}

Test(misuse, double_free)
{
    expect_double_free_at_each_size(free_twice);
}

static void free_twice_around_other_frees(void *block)
{
    static void *others[3000];
    size_t count = snug_size(block) < 64 * KIB ? COUNT(others) : 20;
    for (size_t i = 0; i < count; i++)
        others[i] = snug_malloc(snug_size(block));
    snug_free(block);
    for (size_t i = 0; i < count; i++)
        snug_free(others[i]);
    snug_free(block);
}

Test(misuse, double_free_after_many_other_frees)
{
    expect_double_free_at_each_size(free_twice_around_other_frees);
}

static void *free_on_thread(void *block)
{
    snug_free(block);
    return nullptr;
}

static void free_here_then_elsewhere(void *block)
{
    snug_free(block);
    thread_join(thread_start(free_on_thread, block));
}

Test(misuse, double_free_on_another_thread)
{
    expect_double_free_at_each_size(free_here_then_elsewhere);
}

static void free_elsewhere_then_here(void *block)
{
    thread_join(thread_start(free_on_thread, block));
    snug_free(block);
}

Test(misuse, double_free_after_the_freeing_thread_ended)
{
    expect_double_free_at_each_size(free_elsewhere_then_here);
}

static void *free_many_on_thread(void *blocks)
{
    for (size_t i = 0; i < 200; i++)
        snug_free(((void **)blocks)[i]);
    return nullptr;
}

static void free_amid_others_elsewhere_then_here(void *block)
{
    void *blocks[200];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = i == 100 ? block : snug_malloc(snug_size(block));
    thread_join(thread_start(free_many_on_thread, blocks));
    snug_free(block);
}

Test(misuse, double_free_of_a_block_on_its_way_back_from_another_thread)
{
    for (size_t size = 16; size <= 64 * KIB; size *= 8)
        expect_stop(DOUBLE_FREE, free_amid_others_elsewhere_then_here, snug_malloc(size));
}

static void free_twice_around_trim(void *block)
{
    snug_free(block);
    snug_trim();
    snug_free(block);
}

Test(misuse, double_free_after_the_memory_went_back)
{
    for (size_t size = 16; size <= 256 * MIB; size *= 8) {
        char output[200];
        void *block = snug_malloc(size);
        cr_expect(run_in_child(free_twice_around_trim, block, output) == ABORTED, "%zu", size);
        cr_expect(names(output, DOUBLE_FREE, block) || names(output, FOREIGN, block), "%s", output);
    }
}

/* The overwriting hides the first free from the second. */
static void free_overwrite_and_free(void *block)
{
    size_t size = snug_size(block);
    snug_free(block);
    snug_free(memset(block, 1, 16));
    for (int copies = 0, i = 0; i < 1000; i++)
        if (snug_malloc(size) == block && ++copies == 2)
            _exit(1);
}

Test(misuse, double_free_of_an_overwritten_block)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        char output[200];
        void *block = snug_malloc(sizes[i]);
        cr_expect(run_in_child(free_overwrite_and_free, block, output) == ABORTED, "%zu", sizes[i]);
        cr_expect(names(output, DOUBLE_FREE, block) || names(output, "corrupted free list", block),
                  "%s", output);
    }
}

static void grow(void *block)
{
    snug_realloc(block, 64 * MIB);
}

static void shrink_in_place(void *block)
{
    snug_resize(block, 1);
}

static void realloc_freed(void *block)
{
    size_t size = snug_size(block);
    snug_free(block);
    snug_realloc(block, size);
}

Test(misuse, realloc_of_a_freed_block)
{
    expect_double_free_at_each_size(realloc_freed);
}

static void resize_freed(void *block)
{
    snug_free(block);
    shrink_in_place(block);
}

Test(misuse, resize_of_a_freed_block)
{
    expect_double_free_at_each_size(resize_freed);
}

static void expect_every_call_to_stop(const char *fault, void *address)
{
    expect_stop(fault, snug_free, address);
    expect_stop(fault, grow, address);
    expect_stop(fault, shrink_in_place, address);
}

Test(misuse, foreign_pointer)
{
    static alignas(64) char global[64];
    alignas(64) char local[64];
    void *sealed = mmap(nullptr, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *pointers[] = {global, local, sealed, (void *)16, (void *)-16};

    for (int warm = 0; warm < 2; warm++) {
        for (size_t i = 0; i < COUNT(pointers); i++)
            expect_every_call_to_stop(FOREIGN, pointers[i]);
        cr_assert(snug_malloc(64) != nullptr);
    }
}

Test(misuse, interior_pointer)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        char *block = snug_malloc(sizes[i]);
        expect_every_call_to_stop(INTERIOR, block + 1);
        expect_stop(INTERIOR, snug_free, block + sizes[i] / 2);
        expect_stop(INTERIOR, snug_free, block + sizes[i] - 8);
    }
}

Test(misuse, interior_pointer_far_into_a_huge_block)
{
    char *block = snug_malloc(256 * MIB);
    expect_stop(INTERIOR, snug_free, block + 4 * KIB);
    expect_stop(INTERIOR, snug_free, block + 128 * MIB);
}

/* Freeing the next block in line, which nobody was given, would hand it out twice. */
Test(misuse, free_of_a_block_never_handed_out)
{
    for (size_t size = 16; size <= 16 * KIB; size *= 4) {
        char *block = snug_malloc(size);
        for (size_t distance = 1; distance <= 200; distance += 33) {
            char output[200];
            int status = run_in_child(snug_free, block + distance * size, output);
            cr_expect(status == ABORTED && strncmp(output, "snug: ", 6) == 0,
                      "%zu blocks of %zu on: status %d", distance, size, status);
        }
        snug_free(block);
        snug_trim();
    }
}

/* Every other block stays live, so that the freed ones stay on free lists. */
static void scribble_on_freed_blocks(size_t size, const void *value)
{
    static const void **blocks[4000];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = snug_malloc(size);
    for (size_t i = 0; i < COUNT(blocks); i += 2)
        snug_free(blocks[i]);
    for (size_t i = 0; i < COUNT(blocks); i += 2)
        for (size_t word = 0; word < size / sizeof(void *); word++)
            blocks[i][word] = value;
}

static void link_freed_blocks_to(void *live)
{
    size_t size = snug_size(live);
    scribble_on_freed_blocks(size, live);
    for (int i = 0; i < 8000; i++)
        if (snug_malloc(size) == live)
            _exit(1);
}

static void zero_freed_blocks(void *live)
{
    scribble_on_freed_blocks(snug_size(live), nullptr);
    for (int i = 0; i < 8000; i++)
        REQUIRE(snug_malloc(snug_size(live)) != nullptr);
}

static void expect_corruption_is_seen(void (*misuse)(void *))
{
    for (size_t size = 16; size <= 4 * KIB; size *= 4) {
        char output[200];
        char end = 0;
        void *address;
        int status = run_in_child(misuse, snug_malloc(size), output);
        cr_expect(status == ABORTED, "size %zu: status %d", size, status);
        sscanf(output, "snug: corrupted free list: %p%c", &address, &end);
        cr_expect(end == '\n', "size %zu: \"%s\"", size, output);
    }
}

Test(misuse, free_list_link_aimed_at_a_live_block)
{
    expect_corruption_is_seen(link_freed_blocks_to);
}

Test(misuse, freed_blocks_overwritten_with_zeros)
{
    expect_corruption_is_seen(zero_freed_blocks);
}

static void check_after_scribbling(void *live)
{
    scribble_on_freed_blocks(snug_size(live), live);
    _exit(snug_check() ? 1 : 0);
}

Test(misuse, the_heap_check_reports_overwritten_free_blocks)
{
    char output[200];
    cr_assert(run_in_child(check_after_scribbling, snug_malloc(64), output) == 0);
    cr_assert(strncmp(output, "snug: ", 6) == 0, "\"%s\"", output);
}

static void *churn(void *argument)
{
    void *blocks[100];
    for (int round = 0; round < 2000; round++) {
        for (size_t i = 0; i < COUNT(blocks); i++)
            blocks[i] = snug_malloc(64);
        for (size_t i = 0; i < COUNT(blocks); i++)
            snug_free(blocks[i]);
    }
    return argument;
}

/* Whatever marks a free block, a program's own data will one day look the same. */
Test(misuse, a_live_block_that_looks_free_is_no_misuse)
{
    pthread_t thread = thread_start(churn, nullptr);
    size_t forged = 0;
    for (int round = 0; round < 20000; round++) {
        char when_free[64];
        void *block = snug_malloc(sizeof when_free);
        snug_free(block);
        memcpy(when_free, block, sizeof when_free);
        void *again = snug_malloc(sizeof when_free);
        forged += again == block;
        snug_free(snug_realloc(memcpy(again, when_free, sizeof when_free), sizeof when_free));
    }
    thread_join(thread);
    cr_assert(forged > 0 && snug_stats().live_bytes == 0 && snug_check());
}

/* By then the thread keeps such blocks' spans. */
Test(misuse, a_double_free_of_a_sparse_large_block_is_named)
{
    char *blocks[8];
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < COUNT(blocks); i++)
            *(blocks[i] = snug_malloc(3 * MIB)) = 1;
        for (size_t i = 0; i < COUNT(blocks); i++)
            snug_free(blocks[i]);
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        expect_stop(DOUBLE_FREE, snug_free, blocks[i]);
}
