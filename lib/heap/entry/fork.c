#include "heap/entry/fork.h"

#include "heap/entry/process.h"
#include "platform/lasting.h"
#include "platform/streams.h"
#include "profile/recorder.h"

PROCESS_WIDE atomic_bool snug_private_guards_fork;

static void before_fork(void)
{
    process_start();
    streams_lock();
    recorder_with_lock(lock_acquire);
    process_lock_all();
    snug_private_holds_all_locks = true;
}

static void unlock_after_fork(void)
{
    snug_private_holds_all_locks = false;
    process_unlock_all();
    recorder_with_lock(lock_release);
}

static void after_fork_in_parent(void)
{
    unlock_after_fork();
    streams_unlock();
}

static void after_fork_in_child(void)
{
    process_forget_other_threads();
    unlock_after_fork();
    recorder_leave_parent();
    streams_reset_lock();
}

/* Not part of starting: pthread_atfork may allocate, with its own lock held. */
void fork_guard(void)
{
    if (!atomic_exchange(&snug_private_guards_fork, true))
        lasting_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* The first priority open to libraries, so that static programs' constructors come later. */
[[gnu::constructor(101)]] static void at_load(void)
{
    process_start();
    fork_guard();
}
