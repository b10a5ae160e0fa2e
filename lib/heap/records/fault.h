/* Misuse that comes to light under a lock. The finder notes it and backs out, and the program stops
 * once the locks are released, so that a crash handler may allocate or fork. */
#ifndef SNUG_HEAP_FAULT_H
#define SNUG_HEAP_FAULT_H

#include <snug/api.h>
#include <snug/thread_local.h>

extern SNUG_THREAD_LOCAL const char *fault_noted;

[[gnu::cold]] void fault_note(const char *fault, const void *address);
[[gnu::cold, noreturn]] void fault_stop(void);

/* Call with no lock held. */
static inline void fault_stop_if_noted(void)
{
    if (SNUG_UNLIKELY(fault_noted))
        fault_stop();
}

#endif
