#ifndef SNUG_HARNESS_H
#define SNUG_HARNESS_H

#include "workloads/workload.h"

enum { HARNESS_THREAD_LIMIT = 1024 };

/* Warms a workload up, times it, and returns nanoseconds per operation over all threads together.
 * It runs for about `seconds`, or, if `rounds` is not 0, does that fixed amount of work instead. */
double harness_run(const struct workload *workload, double seconds, size_t rounds);

#endif
