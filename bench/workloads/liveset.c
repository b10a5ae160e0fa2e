#include "workloads/liveset.h"

#include "measure/text.h"

#include <err.h>
#include <math.h>
#include <snug/align.h>
#include <stdlib.h>

static struct request make_request(const struct workload *workload, unsigned index,
                                   uint64_t *random)
{
    double least = workload->size.least, end = workload->size.most + 1.0;
    double place = random_stratum(random, index, CHURN_REQUESTS);
    double size =
        workload->is_uniform ? least + (end - least) * place : least * pow(end / least, place);
    struct request request = {(uint32_t)size, workload->align.least};
    if (workload->size_step)
        request.size = SNUG_ALIGN_UP(workload->size_step, request.size);
    if (request.align) {
        int doublings = __builtin_ctz(workload->align.most / workload->align.least);
        request.align <<= random_below(random, (uint32_t)doublings + 1);
    }
    return request;
}

struct liveset *liveset_create(const struct workload *workload, unsigned thread)
{
    struct liveset *set = scratch_map(sizeof *set);
    set->workload = workload;
    set->entry = entry_find(workload->entry);
    set->churn.random = random_seed(workload->seed, thread);
    set->churn.live = workload->live;
    set->churn.blocks = scratch_map(workload->live * sizeof(void *));
    for (unsigned i = 0; i < CHURN_REQUESTS; i++)
        set->churn.requests[i] = make_request(workload, i, &set->churn.random);
    return set;
}

static void check_block(const struct workload *workload, const void *block)
{
    struct request request = entry_request_of(block);
    if (request.size < workload->size.least || request.align < workload->align.least ||
        request.align > workload->align.most)
        errx(EXIT_FAILURE, "a live block was overwritten");
    if (request.align && !snug_pointer_is_aligned(request.align, block))
        errx(EXIT_FAILURE, "got a misaligned block");
}

void liveset_fill(struct liveset *set)
{
    for (uint32_t i = 0; i < set->churn.live; i++) {
        set->churn.blocks[i] = set->entry->allocate(liveset_draw(set));
        check_block(set->workload, set->churn.blocks[i]);
    }
}

void liveset_empty(struct liveset *set)
{
    for (uint32_t i = 0; i < set->churn.live; i++) {
        check_block(set->workload, set->churn.blocks[i]);
        set->entry->release(set->churn.blocks[i]);
    }
}

void liveset_age_heap(uint64_t seed)
{
    static const struct workload phases[] = {
        {.entry = "malloc", .size = {16, 256}, .live = 200000},
        {.entry = "posix_memalign", .size = {64, 4096}, .align = {32, 512}, .live = 20000},
        {.entry = "malloc", .size = {65536, 1 << 20}, .live = 200},
        {.entry = "posix_memalign", .size = {4096, 65536}, .align = {4096, 4096}, .live = 2000},
        {.entry = "malloc", .size = {16, 2048}, .live = 50000},
    };
    enum { ONE_SURVIVOR_IN = 10 };

    for (unsigned i = 0; i < COUNT_OF(phases); i++) {
        struct workload phase = phases[i];
        phase.seed = ~seed;
        struct liveset *set = liveset_create(&phase, i);
        liveset_fill(set);
        set->entry->churn(&set->churn, phase.live / 2);
        for (uint32_t block = 0; block < phase.live; block++)
            if (random_below(&set->churn.random, ONE_SURVIVOR_IN))
                set->entry->release(set->churn.blocks[block]);
    }
}
