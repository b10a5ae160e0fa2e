#include "platform/task.h"

#include "platform/keep_errno.h"

#include <sys/syscall.h>
#include <unistd.h>

struct task task_self(void)
{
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
