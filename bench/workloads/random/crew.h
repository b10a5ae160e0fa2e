/* The threads that carry out a plan. */
#ifndef SNUG_CREW_H
#define SNUG_CREW_H

#include "workloads/random/plan.h"

#include <stddef.h>

/* Maps the tables, which stay resident and are no part of the heap. Returns their size. */
size_t crew_prepare(const struct plan *drawn);

/* Returns once only the survivors are live. The other threads then sleep until crew_finish. */
void crew_run(void);

/* Verifies the survivors and ends the threads. */
void crew_finish(void);

#endif
