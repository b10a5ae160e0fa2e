/* Stand-ins that keep glibc's fork from deadlocking on the heap.
 *
 * fork takes some locks of its own after the handlers have locked the heap. A thread that allocated
 * under one of those would wait for fork, and fork for it. So the calls that do so first take the
 * lock on the streams, which the handlers take before the heap's. Each is weak, to yield to the
 * program's own definition, or to glibc's in a static link. */
#include "heap/entry/fork.h"
#include "malloc/loaded.h"
#include "platform/lasting.h"
#include "platform/streams.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#include <snug/api.h>
#include <string.h>

typedef typeof(__register_atfork) atfork_registrar;

extern void *__dso_handle __attribute__((visibility("hidden")));
FILE *_IO_popen(const char *command, const char *modes);

static _Atomic(any_function) next_register_atfork;
static _Atomic(any_function) next_popen;

/* A static program gets this far only if it links no fork, which would bring glibc's own. */
static int register_nothing([[maybe_unused]] fork_handler *prepare,
                            [[maybe_unused]] fork_handler *parent,
                            [[maybe_unused]] fork_handler *child, [[maybe_unused]] void *library)
{
    return 0;
}

static any_function next_definition(_Atomic(any_function) *found, const char *name,
                                    any_function in_static_program)
{
    if (!*found) {
        any_function loaded = loaded_function(name, nullptr);
        *found = loaded ? loaded : in_static_program;
    }
    return *found;
}

static atfork_registrar *find_register_atfork(void)
{
    return (atfork_registrar *)next_definition(&next_register_atfork, "__register_atfork",
                                               (any_function)register_nothing);
}

static typeof(popen) *find_popen(void)
{
    return (typeof(popen) *)next_definition(&next_popen, "popen", (any_function)_IO_popen);
}

/* Now, because a search takes a lock that the child of a threaded fork may inherit as held. */
[[gnu::constructor(101)]] static void find_next_definitions(void)
{
    find_register_atfork();
    find_popen();
}

static int register_between_forks(atfork_registrar *registrar, fork_handler *prepare,
                                  fork_handler *parent, fork_handler *child, void *library)
{
    fork_guard();
    /* The list grows under a lock. From 2.36, fork takes that again after each handler. Before, it
     * holds it throughout, and taking the streams' lock first would itself deadlock. */
    bool fork_relocks = strverscmp(gnu_get_libc_version(), "2.36") >= 0;
    if (fork_relocks)
        streams_lock();
    int error = registrar(prepare, parent, child, library);
    if (fork_relocks)
        streams_unlock();
    return error;
}

/* What pthread_atfork calls. A preloaded library's constructor runs after those of the program's
 * own libraries, so only from here can the heap's handlers be registered before theirs. */
[[gnu::weak]] SNUG_API int __register_atfork(fork_handler *prepare, fork_handler *parent,
                                             fork_handler *child, void *library)
{
    return register_between_forks(find_register_atfork(), prepare, parent, child, library);
}

/* For a static program, where glibc's __register_atfork wins. Hidden, as glibc's is, so that each
 * object's handlers go when that object does. */
[[gnu::weak, gnu::visibility("hidden")]] int
pthread_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child)
{
    return register_between_forks(__register_atfork, prepare, parent, child, __dso_handle);
}

/* It allocates under the lock on its list of children, which fork takes from 2.41. */
[[gnu::weak]] SNUG_API FILE *popen(const char *command, const char *modes)
{
    streams_lock();
    FILE *stream = find_popen()(command, modes);
    streams_unlock();
    return stream;
}
#endif
