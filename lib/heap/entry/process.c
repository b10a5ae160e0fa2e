#include "heap/entry/process.h"

#include "heap/caches/threads.h"
#include "heap/pages/runs.h"
#include "heap/policy/reclaim.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"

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
