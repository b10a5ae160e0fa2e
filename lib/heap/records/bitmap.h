/* Operations on the bits of an array of words, from index `from` up to but not including `to`. */
#ifndef SNUG_BITMAP_H
#define SNUG_BITMAP_H

#include "heap/records/units.h"

#define BITMAP_WORDS(bits) (((bits) + WORD_BITS - 1) / WORD_BITS)

static inline size_t bitmap_bit(size_t index)
{
    return (size_t)1 << index % WORD_BITS;
}

static inline bool bitmap_test(const size_t *words, size_t index)
{
    return words[index / WORD_BITS] & bitmap_bit(index);
}

void bitmap_assign(size_t *words, size_t from, size_t to, bool value);
size_t bitmap_count(const size_t *words, size_t from, size_t to);

/* The index of the first bit that has `value`, or `to` if none has. */
size_t bitmap_first(const size_t *words, size_t from, size_t to, bool value);

/* The index after the last bit that has `value`, or `from` if none has. */
size_t bitmap_end(const size_t *words, size_t from, size_t to, bool value);

#endif
