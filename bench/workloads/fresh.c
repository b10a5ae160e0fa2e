/* Allocate blocks on a cold heap and write all of each. An operation is 4 KiB of that. */
#include "workloads/liveset.h"

#include <string.h>

enum { MOST_BYTES = 256 << 20, OPERATION_BYTES = 4096 };

static void *start(const struct workload *workload, unsigned thread)
{
    scratch_warm_host((size_t)2 * MOST_BYTES);
    return liveset_create(workload, thread);
}

static uint64_t fill(void *state)
{
    struct liveset *set = state;
    uint64_t bytes = 0;
    uint32_t count = 0;
    while (count < set->churn.live && bytes < MOST_BYTES) {
        struct request request = liveset_draw(set);
        void *block = memset(set->entry->allocate(request), 1, request.size);
        set->churn.blocks[count++] = entry_stamp(block, request);
        bytes += request.size;
    }
    set->churn.live = count;
    return (bytes + OPERATION_BYTES - 1) / OPERATION_BYTES;
}

static void finish(void *state)
{
    liveset_empty(state);
}

const struct pattern pattern_fresh = {
    .start = start, .round = fill, .finish = finish, .is_cold = true};
