/* Allocate a whole live set, then free it all. An operation is one block's share of that. */
#include "workloads/liveset.h"

struct burst {
    struct liveset *set;
    uint32_t *order; /* in which to free; NULL for the order of allocation */
};

static void *start(const struct workload *workload, unsigned thread)
{
    struct burst *burst = scratch_map(sizeof *burst);
    burst->set = liveset_create(workload, thread);
    liveset_fill(burst->set);
    liveset_empty(burst->set);
    if (workload->is_shuffled) {
        burst->order = scratch_map(workload->live * sizeof *burst->order);
        for (uint32_t i = 0; i < workload->live; i++) {
            uint32_t other = random_below(&burst->set->churn.random, i + 1);
            burst->order[i] = burst->order[other];
            burst->order[other] = i;
        }
    }
    return burst;
}

static uint64_t allocate_then_free(void *state)
{
    const struct burst *burst = state;
    struct churn *churn = &burst->set->churn;
    const struct entry entry = *burst->set->entry;
    const uint32_t *order = burst->order, live = churn->live;
    void **blocks = churn->blocks;
    uint64_t random = churn->random;

    for (uint32_t i = 0; i < live; i++)
        blocks[i] = entry.allocate(churn_request(churn, random_next(&random)));
    for (uint32_t i = 0; i < live; i++)
        entry.release(blocks[order ? order[i] : i]);
    churn->random = random;
    return live;
}

const struct pattern pattern_burst = {.start = start, .round = allocate_then_free};
