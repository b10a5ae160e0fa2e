#include "platform/lock.h"

#include "platform/keep_errno.h"
#include "platform/os.h"
#include "platform/task.h"

#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI; musl has no header for them. */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

/* Ports that never had a 32-bit time_t have only the second name. No timeout is passed. */
#ifndef SYS_futex
#define SYS_futex SYS_futex_time64
#endif

/* A few microseconds: about what sleeping and waking would cost. */
enum { SPINS = 200 };

SNUG_THREAD_LOCAL bool snug_private_holds_all_locks;

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void futex(struct lock *lock, int operation, int value)
{
    KEEP_ERRNO;
    syscall(SYS_futex, &lock->state, operation, value, nullptr);
}

void lock_wait(struct lock *lock)
{
    for (int spin = 0; spin < SPINS; spin++) {
        relax();
        if (atomic_load_explicit(&lock->state, memory_order_relaxed) == LOCK_FREE && lock_try(lock))
            return;
    }
    while (atomic_exchange_explicit(&lock->state, LOCK_AWAITED, memory_order_acquire) != LOCK_FREE)
        futex(lock, FUTEX_WAIT_PRIVATE, LOCK_AWAITED);
}

bool lock_comes_free(struct lock *lock)
{
    enum { PATIENCE_MILLISECONDS = 100 };
    for (uint32_t start = os_milliseconds(); lock->state != LOCK_FREE; task_yield())
        if (os_milliseconds() - start >= PATIENCE_MILLISECONDS)
            return false;
    return true;
}

void lock_wake(struct lock *lock)
{
    futex(lock, FUTEX_WAKE_PRIVATE, 1);
}
