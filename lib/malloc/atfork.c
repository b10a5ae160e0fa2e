/* A preloaded library's constructor runs after those of the program's own libraries, too late to be
 * the first to register fork handlers. glibc's pthread_atfork is a call of __register_atfork, so
 * standing in for that puts the heap's handlers first. */
#include "heap/entry/fork.h"

#include <dlfcn.h>
#include <errno.h>
#include <snug/api.h>
#include <string.h>

#if defined(PIC) && defined(__GLIBC__)
typedef void handler(void);

SNUG_API int __register_atfork(handler *prepare, handler *parent, handler *child, void *library);

int __register_atfork(handler *prepare, handler *parent, handler *child, void *library)
{
    fork_guard();
    void *address = dlsym(RTLD_NEXT, "__register_atfork");
    __typeof__(__register_atfork) *next;
    memcpy(&next, &address, sizeof next);
    return next ? next(prepare, parent, child, library) : ENOMEM;
}
#endif
