/* Forks while another thread allocates under a lock that glibc's fork takes after its handlers.
 * The program's own malloc and realloc hold that thread there until fork has had time to arrive.
 * A static link needs -z muldefs for them. */
#include "forking.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>

void _IO_list_lock(void);
void _IO_list_unlock(void);

/* More than glibc has room for before it allocates. */
enum { FORK_HANDLERS = 100, PIPES = 10 };

/* Volatile, because glibc declares that pthread_atfork never calls back into this file. */
static thread_local void (*volatile before_allocating)(void);
static sem_t may_fork;
static atomic_bool has_finished;
static atomic_int forks_started, forks_finished;

static void let_fork_arrive(void)
{
    usleep(50000);
}

static void pause_if_asked(void)
{
    if (before_allocating) {
        before_allocating();
        let_fork_arrive();
        /* Even where this glibc's fork would not wait for the caller, the next one's may. */
        if (forks_finished >= forks_started)
            __builtin_abort();
        take_heap_locks();
    }
}

void *malloc(size_t size)
{
    pause_if_asked();
    return snug_malloc(size);
}

void *realloc(void *block, size_t size)
{
    pause_if_asked();
    return snug_realloc(block, size);
}

static void start_fork(void)
{
    forks_started = forks_finished + 1;
    sem_post(&may_fork);
}

static void await_fork(void)
{
    while (forks_finished < forks_started)
        let_fork_arrive();
}

static void let_handler_finish(void)
{
    before_allocating = nullptr;
    _IO_list_unlock();
}

/* The list of handlers is unlocked only during one, so this stalls the heap's on the streams. */
static void register_during_fork(void)
{
    _IO_list_lock();
    start_fork();
    let_fork_arrive();
    before_allocating = let_handler_finish;
    for (int i = 0; i < FORK_HANDLERS; i++)
        pthread_atfork(nullptr, nullptr, nullptr);
    if (before_allocating)
        __builtin_abort();
}

static void open_pipe_during_fork(void)
{
    for (int i = 0; i <= PIPES; i++) {
        before_allocating = i == PIPES ? start_fork : nullptr;
        if (!popen("true", "r"))
            __builtin_abort();
    }
    before_allocating = nullptr;
}

static void *call_libc(void *unused)
{
#if __GLIBC_PREREQ(2, 36)
    register_during_fork();
#endif
    await_fork();
    open_pipe_during_fork();
    await_fork();
    has_finished = true;
    start_fork();
    return unused;
}

int main(void)
{
    sem_init(&may_fork, 0, 0);
    pthread_t thread = start_thread(call_libc);
    for (; sem_wait(&may_fork) == 0 && !has_finished; forks_finished++)
        fork_and_allocate();
    pthread_join(thread, nullptr);
    return puts("done") < 0;
}
