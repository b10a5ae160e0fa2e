#include "heap/entry/process.h"

#include "heap/caches/threads.h"
#include "heap/pages/runs.h"
#include "heap/policy/reclaim.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"
#include "platform/streams.h"

struct process snug_private_process;
static struct process *const process = &snug_private_process;

void process_start_once(void)
{
    lock_acquire(&process->lock);
    if (!process->started) {
        settings_read();
        size_class_start();
        threads_start(reclaim_poll);
        process->started = true;
    }
    lock_release(&process->lock);
}

/* In the order in which they may be taken. */
static void for_each_lock(void (*act)(struct lock *))
{
    act(&snug_private_reclaim.lock);
    act(&threads->lock);
    for (struct central *central = NULL; (central = central_next(central));)
        act(&central->lock);
    act(&runs->lock);
}

void process_lock_all(void)
{
    for_each_lock(lock_acquire);
}

void process_unlock_all(void)
{
    for_each_lock(lock_release);
}

static void before_fork(void)
{
    process_start();
    streams_lock();
    process_lock_all();
    snug_private_holds_all_locks = true;
}

static void unlock_after_fork(void)
{
    snug_private_holds_all_locks = false;
    process_unlock_all();
}

static void after_fork_in_parent(void)
{
    unlock_after_fork();
    streams_unlock();
}

static void after_fork_in_child(void)
{
    threads_forget_others();
    unlock_after_fork();
    streams_reset_lock();
}

/* Not part of starting: pthread_atfork may allocate, with its own lock held. */
void process_guard_fork(void)
{
    if (!atomic_exchange(&process->guards_fork, true))
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* The first priority open to libraries, so that static programs' constructors come later. */
__attribute__((constructor(101))) static void at_load(void)
{
    process_start();
    process_guard_fork();
}
