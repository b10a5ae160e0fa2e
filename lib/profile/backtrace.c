#include "profile/backtrace.h"

#include "platform/shared.h"
#include "profile/stack_cache.h"

#include <snug/thread_local.h>
#include <unwind.h>

/* Weak, or a program with the static library would come to need libgcc_s. */
#pragma weak _Unwind_Backtrace
#if defined(__arm__) && !defined(__ARM_DWARF_EH__)
#pragma weak _Unwind_VRS_Get
#define THUMB_BIT 1
#define HAS_OWN_TABLES() true
#define STACK_POINTER(context) _Unwind_GetGR(context, 13)
#else
#pragma weak _Unwind_GetIP
#pragma weak _Unwind_GetCFA
#pragma weak _Unwind_FindEnclosingFunction
#define THUMB_BIT 0
#define STACK_POINTER(context) _Unwind_GetCFA(context)
/* A static program has them only from its constructors to its destructors, and libgcc aborts if it
 * cannot unwind its own frame. */
#define HAS_OWN_TABLES() _Unwind_FindEnclosingFunction((void *)((uintptr_t)backtrace_take + 2))
#endif

/* The unwinder allocates when it first meets tables that were registered with it. */
PROCESS_WIDE SNUG_THREAD_LOCAL bool snug_private_is_unwinding;

struct walk {
    uintptr_t *calls; /* the first is the caller's from the start */
    size_t count, most;
    struct cached_stack *cached; /* may be NULL */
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
    if (walk->count == 0 && call_before(address) != walk->calls[0])
        return _URC_NO_REASON;
    walk->calls[walk->count++] = call_before(address);
    if (walk->cached)
        walk->cached = stack_cache_add_frame(walk->cached, address, STACK_POINTER(context));
    return _URC_NO_REASON;
}

static void walk_stack(struct walk *walk, struct stack_key key)
{
    struct stack_set *set = stack_cache_claim(key);
    const struct cached_stack *known = set ? stack_cache_find(set, key) : nullptr;
    if (known) {
        for (; walk->count < known->depth; walk->count++)
            walk->calls[walk->count] = call_before(known->returns[walk->count]);
    } else if (HAS_OWN_TABLES()) {
        walk->cached = set ? stack_cache_start(set, key) : nullptr;
        _Unwind_Backtrace(visit_frame, walk);
    }
    if (set)
        stack_cache_release(set);
}

size_t backtrace_take(const void *caller, uintptr_t *calls, size_t most)
{
    struct walk walk = {calls, 0, most, nullptr};
    calls[0] = call_before((uintptr_t)caller);
    if (_Unwind_Backtrace && !snug_private_is_unwinding) {
        snug_private_is_unwinding = true;
        uintptr_t stack_pointer = (uintptr_t)__builtin_frame_address(0);
        walk_stack(&walk, (struct stack_key){stack_pointer, (uintptr_t)caller, most});
        snug_private_is_unwinding = false;
    }
    return walk.count > 0 ? walk.count : 1;
}
