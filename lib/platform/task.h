/* Threads as the kernel knows them. No call changes errno. */
#ifndef SNUG_TASK_H
#define SNUG_TASK_H

#include <pthread.h>
#include <sys/types.h>

struct task {
    pid_t process;
    pid_t thread;
};

/* All zero while the process has one thread: that one cannot end without the process. */
struct task task_self(void);

/* True only if it is certain: never of a task from before a fork. */
bool task_has_ended(struct task task);

void task_set_key(pthread_key_t key, void *value);

/* Makes every running thread of the process execute a full memory barrier. False if the kernel
 * refuses. The first call waits for some milliseconds. */
bool task_barrier(void);

/* How many processors this thread may run on, or SIZE_MAX; and the one that it is on, or -1. */
size_t task_processor_count(void);
int task_processor(void);

void task_yield(void);

#endif
