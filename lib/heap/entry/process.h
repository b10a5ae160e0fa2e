/* The heap's life in a process: starting, and surviving fork. */
#ifndef SNUG_PROCESS_H
#define SNUG_PROCESS_H

#include "platform/lock.h"

struct process {
    struct lock lock;
    atomic_bool started;
    atomic_bool guards_fork;
};

PROCESS_WIDE extern struct process snug_private_process;

void process_start_once(void);

/* Calls may come before any constructor, so every way into the heap begins with this. */
static inline void process_start(void)
{
    if (SNUG_UNLIKELY(!atomic_load_explicit(&snug_private_process.started, memory_order_acquire)))
        process_start_once();
}

/* Registers the fork handlers unless that is done. The earlier the better: handlers registered
 * later run while the heap is unlocked, and so may wait for threads that allocate. */
void process_guard_fork(void);

/* Takes and releases every lock of the heap. */
void process_lock_all(void);
void process_unlock_all(void);

#endif
