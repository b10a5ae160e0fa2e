/* Draws a private copy of the compiler's unwinder into the shared libraries, and keeps it from the
 * dynamic linker's lock. */
#include "profile/object.h"

#include <snug/thread_local.h>
#include <unwind.h>

/* musl's compiler may be a wrapper around one with an unwinder for glibc. */
#ifdef __GLIBC__
[[gnu::used]] static typeof(_Unwind_Backtrace) *const unwinder = _Unwind_Backtrace;
#endif

/* A libgcc that was built for a glibc before 2.35 looks for each frame's file with dl_iterate_phdr,
 * under that lock. The linker's --wrap sends its calls here, where it is shown only that file. */
static SNUG_THREAD_LOCAL void *sought;

#if defined(__GLIBC__) && !defined(__arm__) /* whose unwinder leaves the search to glibc */
const void *__real__Unwind_Find_FDE(void *address, void *bases);
typeof(__real__Unwind_Find_FDE) __wrap__Unwind_Find_FDE;

const void *__wrap__Unwind_Find_FDE(void *address, void *bases)
{
    sought = address;
    const void *entry = __real__Unwind_Find_FDE(address, bases);
    sought = nullptr;
    return entry;
}
#endif

int __real_dl_iterate_phdr(object_visitor *visit, void *argument);
typeof(__real_dl_iterate_phdr) __wrap_dl_iterate_phdr;

int __wrap_dl_iterate_phdr(object_visitor *visit, void *argument)
{
    return OBJECT_TAKES_NO_LOCK && sought ? object_iterate((uintptr_t)sought, visit, argument)
                                          : __real_dl_iterate_phdr(visit, argument);
}
