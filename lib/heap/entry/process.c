#include "heap/entry/process.h"

#include "heap/caches/threads.h"
#include "heap/entry/fork.h"
#include "heap/entry/profiled.h"
#include "heap/pages/mapping.h"
#include "heap/pages/runs.h"
#include "heap/policy/chores.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"

struct process snug_private_process;
static struct process *const process = &snug_private_process;

/* Draws the fork handlers out of a static library, where nothing else names them. */
[[gnu::used]] static void (*const fork_handlers)(void) = fork_guard;

void process_start_once(void)
{
    lock_acquire(&process->lock);
    if (!process->started) {
        settings_read();
        profiled_start();
        size_class_start();
        threads_start();
        process->started = true;
    }
    lock_release(&process->lock);
}

/* In the order in which they may be taken. The threads' lock keeps the lists of caches and of
 * shards as they are, so it is released last. */
static void for_each_inner_lock(void (*act)(struct lock *))
{
    for (struct cache *cache = nullptr; (cache = threads_next_cache(cache));)
        act(&cache->lock);
    for (size_t i = 0; i < central_count(); i++)
        act(&central_at(i)->lock);
    act(&runs->lock);
}

void process_lock_all(void)
{
    lock_acquire(&threads->lock);
    for_each_inner_lock(lock_acquire);
}

void process_unlock_all(void)
{
    for_each_inner_lock(lock_release);
    lock_release(&threads->lock);
}

static void note_if_stuck(struct lock *lock)
{
    process->has_stuck_lock = process->has_stuck_lock || !lock_comes_free(lock);
}

bool process_can_lock_all(void)
{
    while (!lock_try(&threads->lock))
        if (!lock_comes_free(&threads->lock))
            return false;
    process->has_stuck_lock = false;
    for_each_inner_lock(note_if_stuck);
    bool can_lock = !process->has_stuck_lock;
    lock_release(&threads->lock);
    return can_lock;
}

void process_forget_other_threads(void)
{
    threads_forget_others();
    chores->is_working = false;
    mapping_forget_other_threads();
}
