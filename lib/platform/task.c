#include "platform/task.h"

#include "platform/keep_errno.h"
#include "platform/lock.h"

#include <sched.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI; musl has no header for them. */
enum { BARRIER_PRIVATE_EXPEDITED = 8, BARRIER_REGISTER_PRIVATE_EXPEDITED = 16 };

struct task task_self(void)
{
    if (!LOCKS_ARE_NEEDED)
        return (struct task){};
    return (struct task){getpid(), (pid_t)syscall(SYS_gettid)};
}

bool task_has_ended(struct task task)
{
    KEEP_ERRNO;
    return task.process == getpid() && syscall(SYS_tgkill, task.process, task.thread, 0) != 0 &&
           errno == ESRCH;
}

void task_set_key(pthread_key_t key, void *value)
{
    KEEP_ERRNO;
    pthread_setspecific(key, value);
}

static bool barrier_command(int command)
{
    KEEP_ERRNO;
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

bool task_barrier(void)
{
    return barrier_command(BARRIER_PRIVATE_EXPEDITED) ||
           (barrier_command(BARRIER_REGISTER_PRIVATE_EXPEDITED) &&
            barrier_command(BARRIER_PRIVATE_EXPEDITED));
}

size_t task_processor_count(void)
{
    KEEP_ERRNO;
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : SIZE_MAX;
}

int task_processor(void)
{
    KEEP_ERRNO;
    return sched_getcpu();
}

void task_yield(void)
{
    KEEP_ERRNO;
    sched_yield();
}
