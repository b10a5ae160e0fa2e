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

enum { SAMPLER_STREAM_BITS = 8, SAMPLER_STREAMS = 1 << SAMPLER_STREAM_BITS };

/* For one thread at a time. All zero is a new one. */
struct sampler {
    uint32_t before_point[SAMPLER_STREAMS]; /* a block of at most so many bytes is no sample */
    uint32_t after_point[SAMPLER_STREAMS];  /* from the point to its interval's end */
};

/* Only the caller's place in its page counts, which is the same wherever its file is loaded. */
static inline size_t sampler_stream(const void *caller, size_t bytes)
{
    uint32_t key = (uint32_t)(uintptr_t)caller << 20 | (uint32_t)bytes;
    return key * 0x9e3779b1U >> (32 - SAMPLER_STREAM_BITS);
}

/* How many blocks this one stands for; mostly 0. `bytes` is under `interval`. */
uint32_t sampler_draw(struct sampler *sampler, size_t stream, size_t bytes, uint32_t interval);

/* Parts this process's random numbers from those of others, which would otherwise err alike. */
void sampler_seed(uint32_t seed);

#endif
