/* The heap under seccomp filters, such as systemd gives to services. */
#include "support/chain.h"
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <snug.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_mmap2
#define CALL_MMAP SYS_mmap2
#define CALL_GETRLIMIT SYS_ugetrlimit
#else
#define CALL_MMAP SYS_mmap
#define CALL_GETRLIMIT SYS_getrlimit
#endif

/* What glibc's malloc needs for a small program, and the test to end. */
#define BASIC_CALLS CALL_MMAP, SYS_munmap, SYS_brk, SYS_write, SYS_exit_group

/* What the heap can do without. All are in systemd's @system-service. */
#define OPTIONAL_CALLS                                                                             \
    SYS_madvise, SYS_mremap, SYS_membarrier, SYS_getrusage, SYS_prlimit64, CALL_GETRLIMIT,         \
        SYS_tgkill, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu, SYS_openat

#define THREAD_CALLS                                                                               \
    SYS_futex, SYS_getpid, SYS_gettid, SYS_clone, SYS_clone3, SYS_mprotect, SYS_rseq,              \
        SYS_set_robust_list, SYS_rt_sigprocmask, SYS_rt_sigaction, SYS_exit, SYS_read, SYS_close,  \
        SYS_clock_gettime

static void install_filter(const int *calls, size_t count, uint32_t if_listed, uint32_t otherwise)
{
    struct sock_filter code[80] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    unsigned short length = 1;
    for (size_t i = 0; i < count; i++) {
        code[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i], 0, 1);
        code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, if_listed);
    }
    code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, otherwise);
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){length, code}) == 0);
}

Test(sandbox, a_small_program_makes_only_the_calls_that_glibcs_malloc_would)
{
    const int calls[] = {BASIC_CALLS};
    install_filter(calls, COUNT(calls), SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
    for (int round = 0; round < 3; round++)
        free(memset(calloc(1, 300000), 1, 300000));
    for (size_t i = 0; i < 100000; i++)
        free(realloc(malloc(1 + i % 200), 1 + i % 500));
    cr_assert(snug_stats().live_bytes < 4 * KIB);
    _exit(0);
}

static pthread_barrier_t step;

static void *work_then_wait(void *model)
{
    model_run(model, 2, 1500);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    model_run(model, 3, 300);
    model_clear(model);
    return nullptr;
}

static void use_everything(void)
{
    static struct model models[] = {{.largest = 64 * KIB}, {.largest = 20 * MIB}};
    pthread_barrier_init(&step, nullptr, 2);
    pthread_t thread = thread_start(work_then_wait, &models[0]);
    model_run(&models[1], 1, 1000);
    pthread_barrier_wait(&step);
    for (int round = 0; round < 3; round++) {
        struct chain chain = {};
        chain_fill(&chain, 16, 3000, 160 * MIB);
        chain_free(&chain);
    }
    snug_trim();
    pthread_barrier_wait(&step);
    thread_join(thread);
    model_clear(&models[1]);
    snug_trim();
    REQUIRE(snug_check() && snug_stats().live_bytes < 4 * KIB);
}

Test(sandbox, a_large_program_makes_only_the_calls_that_are_documented)
{
    const int calls[] = {BASIC_CALLS, OPTIONAL_CALLS, THREAD_CALLS};
    install_filter(calls, COUNT(calls), SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
    use_everything();
    _exit(0);
}

Test(sandbox, any_optional_call_may_be_refused)
{
    const int calls[] = {OPTIONAL_CALLS};
    for (size_t i = 0; i < COUNT(calls); i++) {
        pid_t child = fork();
        if (child == 0) {
            install_filter(&calls[i], 1, SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_ALLOW);
            use_everything();
            _exit(0);
        }
        cr_expect(child_succeeds(child), "system call %d", calls[i]);
    }
}
