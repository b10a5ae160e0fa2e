/* A one-word lock that spins briefly and then sleeps. All zero is unlocked. */
#ifndef SNUG_LOCK_H
#define SNUG_LOCK_H

#include "platform/shared.h"

#include <snug/api.h>
#include <snug/thread_local.h>
#include <stdatomic.h>
#include <stddef.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define LOCKS_ARE_NEEDED (!__libc_single_threaded)
#else
#define LOCKS_ARE_NEEDED true
#endif

struct lock {
    atomic_int state;
};

enum { LOCK_FREE, LOCK_HELD, LOCK_AWAITED };

/* Set while this thread holds every lock, as it does around fork, where other libraries' handlers
 * may allocate. Acquiring and releasing then do nothing. */
PROCESS_WIDE extern SNUG_THREAD_LOCAL bool snug_private_holds_all_locks;

void lock_wait(struct lock *lock);
void lock_wake(struct lock *lock);

/* Whether the lock is seen free within a moment, which shows that this thread does not hold it. */
bool lock_comes_free(struct lock *lock);

static inline bool lock_try(struct lock *lock)
{
    int expected = LOCK_FREE;
    return atomic_compare_exchange_strong_explicit(&lock->state, &expected, LOCK_HELD,
                                                   memory_order_acquire, memory_order_relaxed);
}

/* A process with one thread skips the atomic operations, each of which waits for all earlier
 * stores. No thread can start while that one is inside the heap. */
static inline void lock_acquire(struct lock *lock)
{
    if (!LOCKS_ARE_NEEDED)
        atomic_store_explicit(&lock->state, LOCK_HELD, memory_order_relaxed);
    else if (SNUG_UNLIKELY(!lock_try(lock)) && !snug_private_holds_all_locks)
        lock_wait(lock);
}

static inline void lock_release(struct lock *lock)
{
    if (SNUG_UNLIKELY(snug_private_holds_all_locks))
        return;
    if (!LOCKS_ARE_NEEDED)
        atomic_store_explicit(&lock->state, LOCK_FREE, memory_order_relaxed);
    else if (atomic_exchange_explicit(&lock->state, LOCK_FREE, memory_order_release) ==
             LOCK_AWAITED)
        lock_wake(lock);
}

/* For a counter that no lock covers. Wraps, so it can subtract too. */
static inline void counter_add(size_t *counter, size_t amount)
{
    if (LOCKS_ARE_NEEDED)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter += amount;
}

#endif
