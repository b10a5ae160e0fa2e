/* Making a segment, searching it, and resizing its blocks. */
#include "host.h"
#include "segment_holes.h"

#define MOST_PRECISION 5

/* Bins between probes. A hole that is nearer in length saves too little to pay for its probe. */
#define LEAST_STRIDE 4

struct segment_layout {
    size_t precision, bins;
    size_t occupied, map, blocks; /* offsets */
};

/* Finer bins fit better, and a bigger segment can afford their heads. */
static void lay_out(size_t bytes, struct segment_layout *layout)
{
    size_t granules = bytes / GRANULE, precision = highest_set(granules | 1) / 3;
    layout->precision = precision < MOST_PRECISION ? precision : MOST_PRECISION;
    layout->bins = bin_for(layout->precision, granules) + 2;
    layout->occupied = SNUG_ALIGN_UP(sizeof(bits), (FIRST_HEAD + layout->bins) * sizeof(cell));
    layout->map = layout->occupied + SNUG_ALIGN_UP(BITS, layout->bins) / 8;
    layout->blocks =
        SNUG_ALIGN_UP(GRANULE, layout->map + (granules / BITS + 2) * sizeof(struct map_entry));
}

size_t segment_overhead(size_t bytes)
{
    struct segment_layout layout;
    lay_out(bytes, &layout);
    return layout.blocks;
}

size_t segment_bytes_for(size_t align, size_t size)
{
    if (size > SEGMENT_MOST_BYTES || align > SEGMENT_MOST_BYTES - size)
        return SIZE_MAX;
    size_t room = SNUG_ALIGN_UP(GRANULE, size + align), bytes = room;
    while (bytes <= SEGMENT_MOST_BYTES && bytes < room + segment_overhead(bytes))
        bytes = room + segment_overhead(bytes);
    return bytes <= SEGMENT_MOST_BYTES ? bytes : SIZE_MAX;
}

TOUCHES_HOLES struct segment *segment_create(void *start, size_t bytes)
{
    struct segment_layout layout;
    lay_out(bytes, &layout);
    host_zero(start, layout.blocks);

    struct segment *segment = start;
    segment->map = (void *)((char *)start + layout.map);
    segment->occupied = (void *)((char *)start + layout.occupied);
    segment->first = (cell)(layout.blocks / GRANULE);
    segment->end = (cell)(bytes / GRANULE);
    segment->precision = (cell)layout.precision;
    segment->bins = (cell)layout.bins;
    segment->shared_from = (cell)2 << layout.precision;
    segment->map[(segment->first - 1) / BITS].lasts = bit_for(segment->first - 1);
    segment->map[segment->end / BITS].firsts = bit_for(segment->end);
    add_hole(segment, segment->first, segment->end - segment->first);
    return segment;
}

/* The least length of a hole that has room at any address. */
static inline SEGMENT_STEP size_t length_anywhere(size_t align, size_t length)
{
    return length + (align - 1) / GRANULE;
}

/* The granules from a hole's start to its first address at `align`. */
static inline SEGMENT_STEP size_t lead_in(const struct hole *hole, size_t align)
{
    return snug_pointer_padding(align, hole) / GRANULE;
}

static inline SEGMENT_STEP bool has_room(const struct segment *segment, size_t link, size_t align,
                                         size_t length)
{
    const struct hole *hole = hole_linked(segment, link);
    return lead_in(hole, align) + length <= hole->length;
}

/* The link to the first hole with room among the shortest few from `bin` on, or 0. */
static inline SEGMENT_STEP size_t probe_shortest(const struct segment *segment, size_t align,
                                                 size_t length, size_t bin)
{
    for (int probes = SEGMENT_PROBES; (bin = next_occupied(segment, bin)); bin++) {
        for (size_t link = segment->heads[bin]; link; link = hole_linked(segment, link)->next) {
            if (has_room(segment, link, align, length))
                return link;
            if (--probes == 0)
                return 0;
        }
    }
    return 0;
}

/* The link to a hole with room, which the first in bin `sure` has. The shortest that may do is
 * often a freed block of the same kind. After it, longer ones have better odds. */
static inline SEGMENT_STEP size_t probe_spread(const struct segment *segment, size_t align,
                                               size_t length, size_t bin, size_t sure)
{
    size_t doubtful_bins = bin_for(segment->precision, length_anywhere(align, length)) - bin;
    for (; bin < sure; bin += LEAST_STRIDE + doubtful_bins / SEGMENT_PROBES) {
        bin = next_occupied(segment, bin);
        if (has_room(segment, segment->heads[bin], align, length))
            return segment->heads[bin];
    }
    return segment->heads[sure];
}

TOUCHES_HOLES void *segment_alloc(struct segment *segment, size_t align, size_t size)
{
    size_t length = length_for(size);
    if (length >= segment->end)
        return NULL;
    size_t bin = bin_for(segment->precision, length);
    size_t sure = find_bin(segment, length_anywhere(align, length));
    size_t link = sure ? probe_spread(segment, align, length, bin, sure)
                       : probe_shortest(segment, align, length, bin);
    if (!link)
        return NULL;

    const struct hole *hole = hole_linked(segment, link);
    size_t granule = link / CELLS_IN_GRANULE, lead = lead_in(hole, align);
    size_t room = remove_hole(segment, hole) - lead;
    if (lead > 0)
        add_hole(segment, granule, lead);
    return carve(segment, granule + lead, room, length);
}

TOUCHES_HOLES size_t segment_size(const struct segment *segment, const void *block)
{
    size_t granule = find_block(segment, block);
    return granule ? live_length(segment, granule) * GRANULE : 0;
}

TOUCHES_HOLES bool segment_resize(struct segment *segment, void *block, size_t old_size,
                                  size_t size)
{
    size_t granule = (size_t)((char *)block - (char *)segment) / GRANULE;
    size_t old_length = old_size / GRANULE, length = length_for(size), end = granule + old_length;
    size_t room = old_length + (is_first(segment, end) ? 0 : hole_at(segment, end)->length);
    if (length == old_length || length > room)
        return length == old_length;
    if (room > old_length)
        remove_hole(segment, hole_at(segment, end));
    segment->live -= (cell)old_length;
    toggle_block(segment, granule, old_length);
    carve(segment, granule, room, length);
    return true;
}
