/* The heap as a whole: starting it, and holding it still. */
#ifndef SNUG_PROCESS_H
#define SNUG_PROCESS_H

#include "platform/lock.h"

struct process {
    struct lock lock;
    atomic_bool started;
    bool has_stuck_lock; /* under the threads' lock */
};

PROCESS_WIDE extern struct process snug_private_process;

void process_start_once(void);

/* Calls may come before any constructor, so every way into the heap begins with this. */
static inline void process_start(void)
{
    if (SNUG_UNLIKELY(!atomic_load_explicit(&snug_private_process.started, memory_order_acquire)))
        process_start_once();
}

/* Takes and releases every lock of the heap. */
void process_lock_all(void);
void process_unlock_all(void);

/* False if a lock stays held, as it does if a signal handler has interrupted its holder. */
bool process_can_lock_all(void);

/* For the child of a fork, with every lock held. */
void process_forget_other_threads(void);

#endif
