/* Walk arrays in step, as code over a table's columns does. An operation is one addition to one
 * element. No allocator is called meanwhile: what counts is where in the cache it put them. */
#include "workloads/liveset.h"

#include <string.h>

struct columns {
    struct liveset *set;
    size_t length;
};

/* The arrays are not the heap's first: glibc maps each large block apart until one is freed. */
static void *start(const struct workload *workload, unsigned thread)
{
    struct columns *columns = scratch_map(sizeof *columns);
    struct liveset *set = columns->set = liveset_create(workload, thread);
    liveset_fill(set);
    liveset_empty(set);
    liveset_fill(set);
    columns->length = workload->size.least / sizeof(double);
    /* The first element is the block's stamp. */
    for (uint32_t i = 0; i < set->churn.live; i++)
        memset((double *)set->churn.blocks[i] + 1, 0, (columns->length - 1) * sizeof(double));
    return columns;
}

static uint64_t walk(void *state)
{
    const struct columns *columns = state;
    void *const *arrays = columns->set->churn.blocks;
    const size_t count = columns->set->churn.live, length = columns->length;
    for (size_t row = 1; row < length; row++)
        for (size_t column = 0; column < count; column++)
            ((double *)arrays[column])[row] += 1;
    return (uint64_t)count * length;
}

static void finish(void *state)
{
    liveset_empty(((struct columns *)state)->set);
}

const struct pattern pattern_columns = {.start = start, .round = walk, .finish = finish};
