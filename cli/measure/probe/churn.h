/* The loop that the suite and `snug overhead` both time: replace a random block of a live set. */
#ifndef SNUG_CHURN_H
#define SNUG_CHURN_H

#include "measure/probe/random.h"

#include <stddef.h>

struct request {
    uint32_t size, align;
};

/* Requests come from a table that fits the first-level cache, in an order that never repeats, so
 * the loop is cheap and yet the branch predictor cannot learn it. */
enum { CHURN_REQUESTS = 1024 };

struct churn {
    uint64_t random;
    uint32_t live;
    void **blocks;
    struct request requests[CHURN_REQUESTS];
};

static inline struct request churn_request(const struct churn *churn, uint64_t drawn)
{
    return churn->requests[(drawn >> 22) % CHURN_REQUESTS];
}

/* Inlined with a constant `replace`, so that the allocator's calls are the loop's only calls. */
[[gnu::always_inline]] static inline void churn_steps(struct churn *churn, unsigned steps,
                                                      void *(*replace)(void *old, struct request))
{
    uint64_t random = churn->random;
    uint32_t live = churn->live;
    void **blocks = churn->blocks;
    while (steps--) {
        uint64_t drawn = random_next(&random);
        void **slot = &blocks[random_scale(drawn, live)];
        *slot = replace(*slot, churn_request(churn, drawn));
    }
    churn->random = random;
}

/* Makes bytes `from` to `to` of a block resident, with one write in every 4 KiB. */
static inline void churn_touch(void *block, size_t from, size_t to)
{
    volatile char *bytes = (volatile char *)block;
    for (size_t offset = from; offset < to; offset += 4096)
        bytes[offset] = 1;
    bytes[to - 1] = 1;
}

#endif
