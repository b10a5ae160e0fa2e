/* The heap's units, and arithmetic on them. */
#ifndef SNUG_UNITS_H
#define SNUG_UNITS_H

#include "platform/os.h"

#include <limits.h>
#include <snug/fast.h>
#include <stdckdint.h>

constexpr size_t QUANTUM = 1 << SNUG_QUANTUM_BITS;
constexpr size_t PAGE = 1 << SNUG_PAGE_BITS;
constexpr size_t WORD_BITS = sizeof(size_t) * CHAR_BIT;
constexpr size_t FRAME = OS_HUGE_PAGE; /* an aligned range that one huge page could fill */

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t clamp_size(size_t value, size_t low, size_t high)
{
    return min_size(max_size(value, low), high);
}

/* a - b, or 0 if b is the larger. */
static inline size_t excess(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

/* The product, or SIZE_MAX if that is less. */
static inline size_t capped_product(size_t a, size_t b)
{
    size_t product;
    return ckd_mul(&product, a, b) ? SIZE_MAX : product;
}

/* Both need a word with a bit set. */
static inline size_t lowest_bit(size_t word)
{
    return (size_t)__builtin_ctzl(word);
}

static inline size_t highest_bit(size_t word)
{
    return WORD_BITS - 1 - (size_t)__builtin_clzl(word);
}

/* A scale that counts by ones to 32 and then has 16 even steps per doubling. */
static inline size_t scale_step(size_t value)
{
    size_t shift = highest_bit(value | 16) - 4;
    return shift * 16 + (value >> shift);
}

/* The least value on a step. */
static inline size_t scale_value(size_t step)
{
    return step < 16 ? step : (16 + step % 16) << (step / 16 - 1);
}

#endif
