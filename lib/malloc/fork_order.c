/* Stand-ins that keep glibc's fork from deadlocking on the heap.
 *
 * fork takes some locks of its own after the handlers have locked the heap. A thread that allocated
 * under one of those would wait for fork, and fork for it. So the calls that do so first take the
 * lock on the streams, which the handlers take before the heap's. */
#include "heap/entry/fork.h"
#include "malloc/loaded.h"
#include "platform/lasting.h"
#include "platform/streams.h"

#if defined(PIC) && defined(__GLIBC__)
#include <gnu/libc-version.h>
#include <snug/api.h>
#include <stdbool.h>
#include <string.h>

static _Atomic(any_function) next_register_atfork;
static _Atomic(any_function) next_popen;

static any_function next_definition(_Atomic(any_function) *found, const char *name)
{
    if (!*found)
        *found = loaded_function(name, NULL);
    return *found;
}

#define NEXT(function, found) ((__typeof__(&(function)))next_definition(&(found), #function))

/* Now, because a search takes a lock that the child of a threaded fork may inherit as held. */
__attribute__((constructor)) static void find_next_definitions(void)
{
    NEXT(__register_atfork, next_register_atfork);
    NEXT(popen, next_popen);
}

/* What pthread_atfork calls. A preloaded library's constructor runs after those of the program's
 * own libraries, so only from here can the heap's handlers be registered before theirs. */
SNUG_API int __register_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child,
                               void *library)
{
    fork_guard();
    /* The list grows under a lock. From 2.36, fork takes that again after each handler. Before, it
     * holds it throughout, and taking the streams' lock first would itself deadlock. */
    bool fork_relocks = strverscmp(gnu_get_libc_version(), "2.36") >= 0;
    if (fork_relocks)
        streams_lock();
    int error = NEXT(__register_atfork, next_register_atfork)(prepare, parent, child, library);
    if (fork_relocks)
        streams_unlock();
    return error;
}

/* It allocates under the lock on its list of children, which fork takes from 2.41. */
SNUG_API FILE *popen(const char *command, const char *modes)
{
    streams_lock();
    FILE *stream = NEXT(popen, next_popen)(command, modes);
    streams_unlock();
    return stream;
}
#endif
