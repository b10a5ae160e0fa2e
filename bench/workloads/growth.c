/* Buffers grow side by side, each to a size drawn for it, and then start again. An operation is
 * one realloc and a write to each page that it added. */
#include "workloads/liveset.h"

#include <err.h>
#include <stdlib.h>

enum { FIRST_SIZE = 24, APPENDED = 56, ROUND_STEPS = 512, WARM_UP_STEPS_PER_BUFFER = 64 };

struct buffer {
    uint32_t size, final_size;
};

struct growth {
    struct liveset *set;
    struct buffer *buffers;
    bool doubles;
};

static void grow(struct growth *growth)
{
    struct churn *churn = &growth->set->churn;
    uint32_t index = random_below(&churn->random, churn->live);
    struct buffer *buffer = &growth->buffers[index];
    void **block = &churn->blocks[index];

    if (buffer->size >= buffer->final_size) {
        free(*block);
        *block = nullptr;
        *buffer = (struct buffer){0, liveset_draw(growth->set).size};
    }
    uint32_t size =
        !buffer->size ? FIRST_SIZE : buffer->size + (growth->doubles ? buffer->size : APPENDED);
    if (size > buffer->final_size)
        size = buffer->final_size;
    *block = realloc(*block, size);
    if (!*block || (buffer->size && *(char *)*block != 1))
        errx(EXIT_FAILURE, "realloc lost a block's contents");
    churn_touch(*block, buffer->size, size);
    buffer->size = size;
}

static void *start(const struct workload *workload, unsigned thread)
{
    struct growth *growth = scratch_map(sizeof *growth);
    growth->set = liveset_create(workload, thread);
    growth->buffers = scratch_map(workload->live * sizeof *growth->buffers);
    growth->doubles = workload->pattern == &pattern_double;
    for (uint64_t step = 0; step < (uint64_t)workload->live * WARM_UP_STEPS_PER_BUFFER; step++)
        grow(growth);
    return growth;
}

static uint64_t grow_some(void *state)
{
    for (int step = 0; step < ROUND_STEPS; step++)
        grow(state);
    return ROUND_STEPS;
}

const struct pattern pattern_append = {.start = start, .round = grow_some};
const struct pattern pattern_double = {.start = start, .round = grow_some};
