/* Random replacement in a live set. An operation is one free, one allocation and a first write. */
#include "workloads/liveset.h"
#include "workloads/thread.h"

enum { ROUND_STEPS = 2048, TOUCH_STEPS = 8, STEPS_PER_THREAD = 10000 };

/* Replacing as many blocks as there are undoes the neat order of a fresh heap. */
static void *start_churn(const struct workload *workload, unsigned thread)
{
    struct liveset *set = liveset_create(workload, thread);
    liveset_fill(set);
    set->entry->churn(&set->churn, workload->live);
    return set;
}

static uint64_t churn(void *state)
{
    struct liveset *set = state;
    set->entry->churn(&set->churn, ROUND_STEPS);
    return ROUND_STEPS;
}

static void finish(void *state)
{
    liveset_empty(state);
}

const struct pattern pattern_churn = {.start = start_churn, .round = churn, .finish = finish};

/* The same, with a write to every page of each new block. */
static uint64_t touch(void *state)
{
    struct liveset *set = state;
    for (int step = 0; step < TOUCH_STEPS; step++) {
        void **slot = &set->churn.blocks[random_below(&set->churn.random, set->churn.live)];
        struct request request = liveset_draw(set);
        set->entry->release(*slot);
        *slot = set->entry->allocate(request);
        churn_touch(*slot, 0, request.size);
        entry_stamp(*slot, request);
    }
    return TOUCH_STEPS;
}

const struct pattern pattern_touch = {.start = start_churn, .round = touch, .finish = finish};

static void *churn_and_exit(void *state)
{
    struct liveset *set = state;
    set->entry->churn(&set->churn, STEPS_PER_THREAD);
    return nullptr;
}

/* The same as churn, by a series of threads that each inherit the last one's blocks. */
static uint64_t turnover(void *state)
{
    pthread_join(thread_start(churn_and_exit, state), nullptr);
    return STEPS_PER_THREAD;
}

const struct pattern pattern_turnover = {.start = start_churn, .round = turnover, .finish = finish};
