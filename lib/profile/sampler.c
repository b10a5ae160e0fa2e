#include "profile/sampler.h"

#include "platform/shared.h"
#include "profile/map.h"

#include <stdatomic.h>

PROCESS_WIDE _Atomic uint32_t snug_private_sampler_counter;

static uint32_t random_below(uint32_t bound)
{
    return (uint32_t)((profile_hash(1, snug_private_sampler_counter++) >> 32) * bound >> 32);
}

static void place_next_point(struct sampler *sampler, size_t stream, uint32_t interval)
{
    uint32_t offset = random_below(interval);
    sampler->before_point[stream] += sampler->after_point[stream] + offset;
    sampler->after_point[stream] = interval - offset;
}

uint32_t sampler_draw(struct sampler *sampler, size_t stream, size_t bytes, uint32_t interval)
{
    uint32_t size = (uint32_t)bytes, points = 0;
    if (sampler->after_point[stream] == 0)
        place_next_point(sampler, stream, interval);
    for (; sampler->before_point[stream] < size; points++)
        place_next_point(sampler, stream, interval);
    sampler->before_point[stream] -= size;
    /* Rounding at random gives whole blocks, and still no bias. */
    return points ? (points * interval + random_below(size)) / size : 0;
}

void sampler_seed(uint32_t seed)
{
    snug_private_sampler_counter += (uint32_t)profile_hash(0, seed);
}
