/* Block sizes: every multiple of 16 up to 1 KiB, then 16 even steps per doubling up to 128 KiB
 * and 8 up to 1 MiB, where an unused tail is whole pages and stays out of memory.
 * Steps are powers of two, so rounding a multiple of any alignment to a class keeps it one. */
#ifndef SNUG_SIZE_CLASS_H
#define SNUG_SIZE_CLASS_H

#include "heap/records/units.h"

#define LINEAR_BYTES KIB
#define FINE_BYTES (128 * KIB)
#define LARGEST_CLASS_BYTES ((size_t)SNUG_LARGEST_CLASS)

enum {
    NO_CLASS,
    FIRST_CLASS,
    LAST_LINEAR_CLASS = LINEAR_BYTES / QUANTUM,
    LAST_CLASS = LAST_LINEAR_CLASS + 10 * 16,
    LONE_CLASS, /* marks a block of any size that is a span by itself */
};

void size_class_start(void);

/* Lets the fast paths find this class. Its part of their table takes no memory until then. */
void size_class_publish(size_t size_class);

/* The smallest class whose blocks have a byte at offset `last_byte`. */
static inline size_t size_class_of(size_t last_byte)
{
    if (last_byte < LINEAR_BYTES)
        return FIRST_CLASS + last_byte / QUANTUM;
    size_t step =
        scale_step(last_byte) | (last_byte >= FINE_BYTES); /* every other class is unused */
    return LAST_LINEAR_CLASS + 1 + step - scale_step(LINEAR_BYTES);
}

/* 0 for NO_CLASS and LONE_CLASS. */
static inline size_t size_class_bytes(size_t size_class)
{
    return snug_private_tables.size[size_class];
}

/* `bytes` divided by the size, without a division. Exact for a slab's multiples of the
 * size, and otherwise at most one over. */
static inline size_t size_class_blocks_in(size_t size_class, size_t bytes)
{
    return (size_t)((uint64_t)bytes * snug_private_tables.reciprocal[size_class] >> 32);
}

/* About the memory that one block keeps resident when it has its pages to itself. */
static inline size_t size_class_pinned_bytes(size_t size_class)
{
    return max_size(size_class_bytes(size_class), PAGE);
}

#endif
