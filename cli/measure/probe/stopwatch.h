#ifndef SNUG_STOPWATCH_H
#define SNUG_STOPWATCH_H

#include <time.h>

static inline double stopwatch_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Seconds since some fixed moment. */
static inline double stopwatch_now(void)
{
    return stopwatch_read(CLOCK_MONOTONIC);
}

/* Seconds that this process's threads have run, in the kernel too. */
static inline double stopwatch_processor(void)
{
    return stopwatch_read(CLOCK_PROCESS_CPUTIME_ID);
}

#endif
