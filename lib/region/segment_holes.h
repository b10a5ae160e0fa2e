/* Splitting and merging a segment's holes. Inline, since one more call costs a zone a tenth. */
#ifndef SNUG_SEGMENT_HOLES_H
#define SNUG_SEGMENT_HOLES_H

#include "segment_core.h"

/* Other stores lie between those to the hole, or GCC would gather them slowly in a vector. */
static inline SEGMENT_STEP void add_hole(struct segment *segment, size_t granule, size_t length)
{
    size_t bin = bin_for(segment->precision, length);
    struct hole *hole = hole_at(segment, granule);
    cell link = (cell)(granule * CELLS_IN_GRANULE), next = segment->heads[bin];
    hole->next = next;
    hole_linked(segment, next)->previous = link;
    hole->previous = (cell)(FIRST_HEAD + bin);
    segment->heads[bin] = link;
    hole->length = (cell)length;
    hole_at(segment, granule + length - 1)->length = (cell)length;
    hole->bin = (cell)bin;
    segment->occupied[bin / BITS] |= bit_for(bin);
}

/* Whether the bin empties is a coin toss, so nothing branches on it. */
static inline SEGMENT_STEP void unlink_hole(struct segment *segment, size_t bin, size_t previous,
                                            size_t next)
{
    bits was_alone = (next | (previous ^ (FIRST_HEAD + bin))) == 0;
    segment->occupied[bin / BITS] ^= was_alone << bin % BITS;
    hole_linked(segment, previous)->next = (cell)next;
    hole_linked(segment, next)->previous = (cell)previous;
}

/* Returns the hole's length. */
static inline SEGMENT_STEP size_t remove_hole(struct segment *segment, const struct hole *hole)
{
    size_t length = hole->length;
    unlink_hole(segment, hole->bin, hole->previous, hole->next);
    return length;
}

/* Puts a block on the map, or takes it off. */
static inline SEGMENT_STEP void toggle_block(struct segment *segment, size_t granule, size_t length)
{
    struct map_entry *map = segment->map;
    size_t last = granule + length - 1;
    map[granule / BITS].firsts ^= bit_for(granule);
    map[last / BITS].lasts ^= bit_for(last);
    if (SNUG_UNLIKELY(last / BITS > granule / BITS + 1))
        map[granule / BITS + 1].lasts ^= (bits)length << LONG_SHIFT | LONG_TAG;
}

/* Makes a block of the front of an unlisted run of `room` granules, and a hole of the rest. */
static inline SEGMENT_STEP void *carve(struct segment *segment, size_t granule, size_t room,
                                       size_t length)
{
    segment->live += (cell)length;
    toggle_block(segment, granule, length);
    if (room > length)
        add_hole(segment, granule + length, room - length);
    return hole_at(segment, granule);
}

/* Size 0 takes a granule. */
static inline SEGMENT_STEP size_t length_for(size_t size)
{
    return (size - (size > 0)) / GRANULE + 1;
}

/* The first bin whose first hole has at least `length`, or 0. */
static inline SEGMENT_STEP size_t find_bin(const struct segment *segment, size_t length)
{
    size_t bin = length;
    if (length >= segment->shared_from) {
        if (length >= segment->end)
            return 0;
        bin = bin_for(segment->precision, length);
        bin += hole_linked(segment, segment->heads[bin])->length < length;
    }
    return next_occupied(segment, bin);
}

/* Takes the first hole of a bin off its list, and returns its granule. */
static inline SEGMENT_STEP size_t pop_hole(struct segment *segment, size_t bin)
{
    size_t link = segment->heads[bin];
    unlink_hole(segment, bin, FIRST_HEAD + bin, hole_linked(segment, link)->next);
    return link / CELLS_IN_GRANULE;
}

/* The hole that segment_alloc would take, unless that needs more than its first probe. Whether it
 * is split is a coin toss, which a look at the exact bin settles sooner than a search does. */
static inline SEGMENT_STEP void *segment_try_alloc(struct segment *segment, size_t size)
{
    size_t length = length_for(size);
    if (length < segment->shared_from && segment->heads[length])
        return carve(segment, pop_hole(segment, length), length, length);

    size_t bin = find_bin(segment, length);
    if (SNUG_UNLIKELY(!bin))
        return NULL;
    size_t room = hole_linked(segment, segment->heads[bin])->length;
    return carve(segment, pop_hole(segment, bin), room, length);
}

static inline SEGMENT_STEP bool segment_holds(const struct segment *segment, const void *address)
{
    return (size_t)((uintptr_t)address - (uintptr_t)segment) / GRANULE < segment->end;
}

/* The granule at which `block` is live, or 0. */
static inline SEGMENT_STEP size_t find_block(const struct segment *segment, const void *block)
{
    size_t offset = (size_t)((uintptr_t)block - (uintptr_t)segment), granule = offset / GRANULE;
    return offset % GRANULE == 0 && granule < segment->end && is_first(segment, granule) ? granule
                                                                                         : 0;
}

/* Takes any address, and gives false unless a live block starts there. */
static inline SEGMENT_STEP bool segment_free(struct segment *segment, void *block)
{
    size_t granule = find_block(segment, block);
    if (SNUG_UNLIKELY(!granule))
        return false;
    size_t length = live_length(segment, granule), end = granule + length;
    segment->live -= (cell)length;
    bool follows_hole = !is_last(segment, granule - 1), precedes_hole = !is_first(segment, end);
    toggle_block(segment, granule, length);
    if (follows_hole) {
        granule -= hole_at(segment, granule - 1)->length;
        remove_hole(segment, hole_at(segment, granule));
    }
    if (precedes_hole)
        end += remove_hole(segment, hole_at(segment, end));
    add_hole(segment, granule, end - granule);
    return true;
}

#endif
