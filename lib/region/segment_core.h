/* A segment's bookkeeping: its record, the bins that list its holes, and the map of its blocks.
 * Granules are numbered from the record, and lengths are in granules. */
#ifndef SNUG_SEGMENT_CORE_H
#define SNUG_SEGMENT_CORE_H

#include "segment.h"

/* Holes are off limits to the program, but not to a library built with AddressSanitizer too. */
#if __STDC_HOSTED__
#define TOUCHES_HOLES __attribute__((no_sanitize_address))
#else
#define TOUCHES_HOLES
#endif

#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define SEGMENT_STEP TOUCHES_HOLES
#else
#define SEGMENT_STEP __attribute__((always_inline)) TOUCHES_HOLES
#endif

typedef unsigned long bits;
#define BITS (sizeof(bits) * 8)

/* A link counts cells from the record. */
typedef unsigned __attribute__((may_alias)) cell;
#define CELLS_IN_GRANULE (GRANULE / sizeof(cell))

/* The first granule of a free run. Its last granule repeats `length`, for the block after it. */
struct __attribute__((may_alias)) hole {
    cell next;     /* in the bin; 0 at the end */
    cell previous; /* the cell that links here: a hole's `next`, or a bin's head */
    cell length;
    cell bin;
};

/* For BITS granules, which are the first and which the last of a live block. Holes have no bits, so
 * merging them leaves the map alone. A block that runs through all of the entry after its first
 * keeps its length in that entry's `lasts`, above LONG_TAG: two lasts with no first between. */
struct map_entry {
    bits firsts, lasts;
};

#define LONG_TAG ((bits)3)
#define LONG_SHIFT 2

struct segment {
    struct hole none; /* where link 0 leads: of length 0, and safe to write a `previous` to */
    struct map_entry *map;
    bits *occupied;   /* a bit for each bin that has a hole */
    cell first, end;  /* the granules for blocks; the map shows a block on each side */
    cell live;        /* granules */
    cell precision;   /* each doubling of length has 2 to this power of bins */
    cell shared_from; /* the least length that shares its bin with another */
    cell bins;        /* the last is always empty */
    cell heads[];
};

#define FIRST_HEAD (offsetof(struct segment, heads) / sizeof(cell))

/* The holes tried in bins where only some would do. */
#define SEGMENT_PROBES 8

static inline SEGMENT_STEP size_t lowest_set(bits word)
{
    return (unsigned)__builtin_ctzl(word);
}

static inline SEGMENT_STEP size_t highest_set(bits word)
{
    return (BITS - 1) ^ (unsigned)__builtin_clzl(word);
}

static inline SEGMENT_STEP bits bit_for(size_t index)
{
    return (bits)1 << index % BITS;
}

static inline SEGMENT_STEP struct hole *hole_linked(const struct segment *segment, size_t link)
{
    return (struct hole *)((uintptr_t)segment + link * sizeof(cell));
}

static inline SEGMENT_STEP struct hole *hole_at(const struct segment *segment, size_t granule)
{
    return hole_linked(segment, granule * CELLS_IN_GRANULE);
}

static inline SEGMENT_STEP bool is_first(const struct segment *segment, size_t granule)
{
    return segment->map[granule / BITS].firsts >> granule % BITS & 1;
}

static inline SEGMENT_STEP bool is_last(const struct segment *segment, size_t granule)
{
    return segment->map[granule / BITS].lasts >> granule % BITS & 1;
}

/* Whether a block ends in its first entry is a coin toss, so nothing branches on it. */
static inline SEGMENT_STEP size_t live_length(const struct segment *segment, size_t granule)
{
    const struct map_entry *entry = &segment->map[granule / BITS];
    bits here = entry[0].lasts >> granule % BITS, next = entry[1].lasts;
    if (SNUG_UNLIKELY((here | entry[1].firsts | (~next & LONG_TAG)) == 0))
        return (size_t)(next >> LONG_SHIFT);
    bits crosses = 0 - (bits)(here == 0);
    return lowest_set(here | (next & crosses)) + 1 + (size_t)((BITS - granule % BITS) & crosses);
}

/* Bins rise with length as floating-point numbers do, and short lengths have one each. */
static inline SEGMENT_STEP size_t bin_for(size_t precision, size_t length)
{
    size_t shift = highest_set(length >> precision | 1);
    return (shift << precision) + (length >> shift);
}

/* The first bin from `bin` on that has a hole, or 0. */
static inline SEGMENT_STEP size_t next_occupied(const struct segment *segment, size_t bin)
{
    size_t index = bin / BITS;
    bits word = segment->occupied[index] >> bin % BITS;
    if (SNUG_LIKELY(word))
        return bin + lowest_set(word);
    while (++index * BITS < segment->bins) {
        if (segment->occupied[index])
            return index * BITS + lowest_set(segment->occupied[index]);
    }
    return 0;
}

#endif
