#include "profile/backtrace.h"

#include "platform/shared.h"

#include <snug/thread_local.h>
#include <stdbool.h>
#include <unwind.h>

/* Weak, or a program with the static library would come to need libgcc_s. */
#pragma weak _Unwind_Backtrace
#if defined(__arm__) && !defined(__ARM_DWARF_EH__)
#pragma weak _Unwind_VRS_Get
#define THUMB_BIT 1
#define HAS_OWN_TABLES() true
#else
#pragma weak _Unwind_GetIP
#pragma weak _Unwind_FindEnclosingFunction
#define THUMB_BIT 0
/* A static program has them only from its constructors to its destructors, and libgcc aborts if it
 * cannot unwind its own frame. */
#define HAS_OWN_TABLES() _Unwind_FindEnclosingFunction((void *)((uintptr_t)backtrace_take + 2))
#endif

/* The unwinder allocates when it first meets tables that were registered with it. */
PROCESS_WIDE SNUG_THREAD_LOCAL bool snug_private_is_unwinding;

struct walk {
    uintptr_t *calls;
    size_t count, most;
    bool has_met_caller;
};

static uintptr_t call_before(uintptr_t return_address)
{
    return (return_address & ~(uintptr_t)THUMB_BIT) - 1;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct walk *walk = argument;
    uintptr_t address = _Unwind_GetIP(context);
    if (address == 0 || walk->count == walk->most)
        return _URC_END_OF_STACK;
    if (walk->has_met_caller)
        walk->calls[walk->count++] = call_before(address);
    else
        walk->has_met_caller = call_before(address) == walk->calls[0];
    return _URC_NO_REASON;
}

size_t backtrace_take(const void *caller, uintptr_t *calls, size_t most)
{
    struct walk walk = {calls, 1, most, false};
    calls[0] = call_before((uintptr_t)caller);
    if (_Unwind_Backtrace && !snug_private_is_unwinding) {
        snug_private_is_unwinding = true;
        if (HAS_OWN_TABLES())
            _Unwind_Backtrace(visit_frame, &walk);
        snug_private_is_unwinding = false;
    }
    return walk.count;
}
