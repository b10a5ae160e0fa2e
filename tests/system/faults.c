/* Fails each system call at each point of one workload in turn. */
#include "support/chain.h"
#include "support/kernel.h"
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NEVER_REACHED = 3 };

static void *run_model(void *model)
{
    model_run(model, 2, 40);
    return nullptr;
}

static void grow_one_block(void)
{
    char *block = nullptr;
    for (size_t size = MIB; size <= 81 * MIB; size *= 3) {
        char *grown = snug_realloc(block, size);
        if (grown && !block)
            grown[0] = 7;
        block = grown ? grown : block;
        REQUIRE(!block || block[0] == 7);
    }
    if (block)
        REQUIRE(snug_resize(block, MIB) && block[0] == 7);
    snug_free(block);
}

/* Reaches slabs, huge pages, page runs, remapping, a second thread and every kind of release. */
static void run_workload(void)
{
    struct model model = {.largest = 6 * MIB, .may_fail = true};
    struct chain chain = {};
    model_run(&model, 1, 40);
    thread_join(thread_start(run_model, &model));
    chain_fill(&chain, 16, 4 * KIB, 18 * MIB);
    chain_free(&chain);
    snug_trim();
    grow_one_block();
    model_run(&model, 3, 40);
    REQUIRE(snug_check() && snug_stats().live_bytes == model.live_bytes);
    model_clear(&model);
}

static void check_recovery(void)
{
    struct model model = {.largest = 4 * MIB};
    model_run(&model, 4, 40);
    model_clear(&model);
    snug_trim();
    snug_heap_stats stats = snug_stats();
    REQUIRE(snug_check() && stats.live_bytes == 0 && stats.retained_bytes == 0);
    REQUIRE(stats.mapped_bytes == kernel_mapped_bytes(), "the heap knows of %zu bytes, not %zu",
            stats.mapped_bytes, kernel_mapped_bytes());
}

/* Each run is a child, so that every one starts from the same cold heap. */
static void fail_at_each_point(enum kernel_call call, size_t failures, size_t stride)
{
    for (size_t point = 0;; point += stride) {
        pid_t child = fork();
        if (child == 0) {
            kernel_fail(call, point, failures);
            run_workload();
            bool reached = kernel_calls(call) > point;
            kernel_fail(call, 0, 0);
            check_recovery();
            _exit(reached ? 0 : NEVER_REACHED);
        }
        int status;
        cr_assert(waitpid(child, &status, 0) == child);
        if (WIFEXITED(status) && WEXITSTATUS(status) == NEVER_REACHED) {
            cr_assert(point > 0, "the workload never makes this call");
            return;
        }
        cr_assert(status == 0, "status %#x after failing call %zu", status, point);
    }
}

#define FAULT_TESTS(name, call)                                                                    \
    Test(faults, name##_fails_once)                                                                \
    {                                                                                              \
        fail_at_each_point(call, 1, 1);                                                            \
    }                                                                                              \
    Test(faults, name##_fails_from_then_on)                                                        \
    {                                                                                              \
        fail_at_each_point(call, SIZE_MAX, 5);                                                     \
    }

FAULT_TESTS(mmap, KERNEL_MMAP)
FAULT_TESTS(munmap, KERNEL_MUNMAP)
FAULT_TESTS(mremap, KERNEL_MREMAP)
FAULT_TESTS(madvise, KERNEL_MADVISE)
