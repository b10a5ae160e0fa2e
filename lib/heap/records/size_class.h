/* Block sizes: every multiple of 16 up to 1 KiB, then 16 even steps per doubling up to 1 MiB.
 *
 * A block of an ordinary class is aligned to the lowest set bit of its size. Steps are powers of
 * two, so rounding a multiple of any alignment to a class keeps it one.
 *
 * Arrays that are aligned alike compete for the same few sets of the processor's cache. So each
 * large class has a staggered twin, of the same size, for requests that need little alignment. */
#ifndef SNUG_SIZE_CLASS_H
#define SNUG_SIZE_CLASS_H

#include "heap/records/units.h"

constexpr size_t LINEAR_BYTES = KIB;
constexpr size_t LARGEST_CLASS_BYTES = SNUG_LARGEST_CLASS;
constexpr size_t STAGGER = SNUG_STAGGER;

enum {
    NO_CLASS,
    FIRST_CLASS,
    LAST_LINEAR_CLASS = LINEAR_BYTES / QUANTUM,
    PAGE_CLASS = LAST_LINEAR_CLASS + 2 * 16,
    LAST_ORDINARY_CLASS = PAGE_CLASS + 8 * 16,
    TWIN_DISTANCE = LAST_ORDINARY_CLASS + 1 - PAGE_CLASS,
    LAST_CLASS = LAST_ORDINARY_CLASS + TWIN_DISTANCE,
    LONE_CLASS, /* marks a block of any size that is a span by itself */
};

void size_class_start(void);

/* Lets the fast paths find this class. Its part of their table takes no memory until then. */
void size_class_publish(size_t size_class);

/* 0 for NO_CLASS and LONE_CLASS. */
static inline size_t size_class_bytes(size_t size_class)
{
    return snug_private_tables.size[size_class];
}

/* The smallest class whose blocks have a byte at offset `last_byte`, and are at `align`. */
static inline size_t size_class_of(size_t align, size_t last_byte)
{
    if (last_byte < LINEAR_BYTES)
        return FIRST_CLASS + last_byte / QUANTUM;
    size_t size_class = LAST_LINEAR_CLASS + 1 + scale_step(last_byte) - scale_step(LINEAR_BYTES);
    bool would_collide = size_class >= PAGE_CLASS && size_class_bytes(size_class) % KIB == 0;
    return would_collide && align <= STAGGER ? size_class + TWIN_DISTANCE : size_class;
}

/* The classes in order of size, each before its twin. NO_CLASS past the end. */
size_t size_class_at_index(size_t index);

static inline bool size_class_is_staggered(size_t size_class)
{
    return size_class > LAST_ORDINARY_CLASS;
}

static inline size_t size_class_alignment(size_t size_class)
{
    return size_class_is_staggered(size_class) ? STAGGER
                                               : snug_alignment_of(size_class_bytes(size_class));
}

/* From one block's start to the next's. */
static inline size_t size_class_stride(size_t size_class)
{
    return size_class_bytes(size_class) + (size_class_is_staggered(size_class) ? STAGGER : 0);
}

/* `bytes` divided by the stride, without a division. Exact for a slab's multiples of the stride,
 * and otherwise close. */
static inline size_t size_class_blocks_in(size_t size_class, size_t bytes)
{
    return (size_t)((uint64_t)bytes * snug_private_tables.reciprocal[size_class] >> 32);
}

/* The offset in its page of a staggered block of `bytes` in a span at `start`. Neighbours differ,
 * and a block that takes another's place meets the same cache lines. Half a page of offsets keeps
 * hundreds of arrays apart, and less often costs a block one more page. */
static inline size_t size_class_stagger(uintptr_t start, size_t bytes)
{
    return (start >> highest_bit(bytes)) * STAGGER % (PAGE / 2);
}

#endif
