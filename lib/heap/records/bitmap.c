#include "heap/records/bitmap.h"

/* The bits of word `word` that lie in the range, which must reach into it. */
static size_t mask_of(size_t word, size_t from, size_t to)
{
    size_t low = word == from / WORD_BITS ? 0 - bitmap_bit(from) : SIZE_MAX;
    return word == to / WORD_BITS ? low & (bitmap_bit(to) - 1) : low;
}

void bitmap_assign(size_t *words, size_t from, size_t to, bool value)
{
    for (size_t word = from / WORD_BITS; word * WORD_BITS < to; word++) {
        size_t mask = mask_of(word, from, to);
        words[word] = value ? words[word] | mask : words[word] & ~mask;
    }
}

/* Bits come in long runs, and not every processor counts them in one instruction. */
size_t bitmap_count(const size_t *words, size_t from, size_t to)
{
    size_t count = 0;
    for (size_t word = from / WORD_BITS; word * WORD_BITS < to; word++) {
        size_t bits = words[word] & mask_of(word, from, to);
        count += bits == SIZE_MAX ? WORD_BITS : bits ? (size_t)__builtin_popcountl(bits) : 0;
    }
    return count;
}

size_t bitmap_first(const size_t *words, size_t from, size_t to, bool value)
{
    for (size_t word = from / WORD_BITS; word * WORD_BITS < to; word++) {
        size_t bits = (value ? words[word] : ~words[word]) & mask_of(word, from, to);
        if (bits)
            return word * WORD_BITS + lowest_bit(bits);
    }
    return to;
}

size_t bitmap_end(const size_t *words, size_t from, size_t to, bool value)
{
    for (size_t word = BITMAP_WORDS(to); word-- > from / WORD_BITS;) {
        size_t bits = (value ? words[word] : ~words[word]) & mask_of(word, from, to);
        if (bits)
            return word * WORD_BITS + highest_bit(bits) + 1;
    }
    return from;
}
