/* Chooses the blocks to record. The bytes that are allocated form a stream, which is cut into equal
 * intervals with one random point in each. A block that holds a point stands for an interval's
 * bytes. Every byte is equally likely to be a point, so the estimates have no bias, whatever the
 * sizes and their order.
 *
 * A site with a stream to itself is measured to within one interval, however much the others
 * allocate. So there are many streams, and a hash of what is known without unwinding picks one. */
#ifndef SNUG_SAMPLER_H
#define SNUG_SAMPLER_H

#include <stddef.h>
#include <stdint.h>

enum { SAMPLER_STREAMS = 256 };

/* For one thread at a time. All zero is a new one. */
struct sampler {
    uint32_t before_point[SAMPLER_STREAMS]; /* a block of at most so many bytes is no sample */
    uint32_t after_point[SAMPLER_STREAMS];  /* from the point to its interval's end */
};

/* `quanta` is the block's size over 16. Every allocation pays for this hash. Only the caller's low
 * bits count, which are the same wherever its file is loaded. */
static inline size_t sampler_stream(const void *caller, size_t quanta)
{
    return ((uintptr_t)caller + quanta + quanta / SAMPLER_STREAMS) % SAMPLER_STREAMS;
}

/* How many blocks this one stands for; mostly 0. `bytes` is under `interval`. */
uint32_t sampler_draw(struct sampler *sampler, size_t stream, size_t bytes, uint32_t interval);

/* Parts this process's random numbers from those of others, which would otherwise err alike. */
void sampler_seed(uint32_t seed);

#endif
