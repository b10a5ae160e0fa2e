#ifndef SNUG_THREAD_H
#define SNUG_THREAD_H

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* Failure ends the program. */
static inline pthread_t thread_start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    errno = pthread_create(&thread, nullptr, function, argument);
    if (errno)
        err(EXIT_FAILURE, "pthread_create");
    return thread;
}

#endif
