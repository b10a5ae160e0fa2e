/* The blocks that one thread of a workload holds, and the requests it draws from. */
#ifndef SNUG_LIVESET_H
#define SNUG_LIVESET_H

#include "workloads/entry.h"
#include "workloads/scratch.h"
#include "workloads/workload.h"

struct liveset {
    const struct workload *workload;
    const struct entry *entry;
    struct churn churn;
};

/* The set starts with room for workload->live blocks, and holds none. */
struct liveset *liveset_create(const struct workload *workload, unsigned thread);

static inline struct request liveset_draw(struct liveset *set)
{
    return churn_request(&set->churn, random_next(&set->churn.random));
}

/* These two end the program at a misaligned or overwritten block. A null one is a fault. */
void liveset_fill(struct liveset *set);
void liveset_empty(struct liveset *set);

/* Puts the heap through several phases of other sizes, each of which leaves scattered survivors. */
void liveset_age_heap(uint64_t seed);

#endif
