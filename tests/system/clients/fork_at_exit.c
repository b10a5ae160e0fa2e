/* Forks from a destructor while one thread is inside the heap, and another inside the C library's
 * own allocator. As a shared library, it is finalised after a preloaded snug. */
#include "forking.h"

#include <stdlib.h>

enum { FORKS = 100, MOST_EXIT_HANDLERS = 5000000 };

static void *allocate_for_ever(void *unused)
{
    for (;;)
        take_heap_locks();
    return unused;
}

static void do_nothing(void)
{
}

/* musl's atexit allocates under a lock that its fork takes. */
static void *register_exit_handlers(void *unused)
{
    for (int i = 0; i < MOST_EXIT_HANDLERS; i++)
        atexit(do_nothing);
    return unused;
}

[[gnu::destructor]] static void fork_amid_threads(void)
{
    start_thread(allocate_for_ever);
    start_thread(register_exit_handlers);
    for (int i = 0; i < FORKS; i++)
        fork_and_allocate();
    _exit(write(STDOUT_FILENO, "done\n", 5) < 0);
}
