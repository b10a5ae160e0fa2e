/* What the clients that fork have in common. */
#ifndef TESTS_FORKING_H
#define TESTS_FORKING_H

#include <pthread.h>
#include <snug/heap.h>
#include <sys/wait.h>
#include <unistd.h>

/* No thread's cache can serve this. */
static inline void take_heap_locks(void)
{
    snug_free(snug_malloc(8 << 20));
    snug_trim();
}

static inline pthread_t start_thread(void *(*body)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, nullptr, body, nullptr) != 0)
        __builtin_abort();
    return thread;
}

/* Aborts unless a child can use the heap. */
static inline void fork_and_allocate(void)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        take_heap_locks();
        _exit(!snug_check());
    }
    if (waitpid(child, &status, 0) != child || status != 0)
        __builtin_abort();
}

#endif
