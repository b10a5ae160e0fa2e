/* A generator cheap enough for a timed loop: Knuth's 64-bit linear congruential one. Its low bits
 * are poor, so callers use those from 22 up. */
#ifndef SNUG_RANDOM_H
#define SNUG_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    return *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
}

/* Maps a drawn value to [0, limit) by its top 32 bits. */
static inline uint32_t random_scale(uint64_t value, uint32_t limit)
{
    return (uint32_t)((value >> 32) * limit >> 32);
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return random_scale(random_next(state), limit);
}

/* A point in the `index`th of `count` equal parts of [0, 1). Drawing one from each part covers a
 * range evenly, whatever the seed. */
static inline double random_stratum(uint64_t *state, unsigned index, unsigned count)
{
    return (index + (double)(random_next(state) >> 11) / 9007199254740992.0) / count;
}

static inline uint64_t random_seed(uint64_t seed, unsigned stream)
{
    uint64_t state = seed + ((uint64_t)stream << 32);
    for (int i = 0; i < 3; i++) {
        random_next(&state);
        state ^= state >> 29;
    }
    return state;
}

#endif
