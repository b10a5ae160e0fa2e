/* Reading a segment's state: its statistics, and whether it agrees with itself. */
#include "segment_core.h"

bool segment_is_empty(const struct segment *segment)
{
    return segment->live == 0;
}

/* The longest hole that an allocation would find. */
static TOUCHES_HOLES size_t longest_hole(const struct segment *segment)
{
    size_t index = (segment->bins - 1) / BITS, longest = 0;
    while (index > 0 && !segment->occupied[index])
        index--;
    size_t link = segment->heads[index * BITS + highest_set(segment->occupied[index] | 1)];
    for (int probes = SEGMENT_PROBES; link && probes > 0; probes--) {
        const struct hole *hole = hole_linked(segment, link);
        longest = hole->length > longest ? hole->length : longest;
        link = hole->next;
    }
    return longest;
}

TOUCHES_HOLES void segment_add_stats(const struct segment *segment, snug_zone_stats *stats)
{
    size_t largest = longest_hole(segment) * GRANULE;
    stats->live_bytes += segment->live * GRANULE;
    stats->free_bytes += (segment->end - segment->first - segment->live) * GRANULE;
    stats->largest_free = largest > stats->largest_free ? largest : stats->largest_free;
}

/* The first granule from `granule` on that has a bit of either kind, or the segment's end. */
static size_t next_marked(const struct segment *segment, size_t granule)
{
    for (; granule < segment->end; granule = (granule / BITS + 1) * BITS) {
        const struct map_entry *entry = &segment->map[granule / BITS];
        bits ahead = (entry->firsts | entry->lasts) >> granule % BITS;
        if (ahead) {
            granule += lowest_set(ahead);
            break;
        }
    }
    return granule < segment->end ? granule : segment->end;
}

/* The length of the block that starts at `granule`, or 0 if the map does not agree on one. */
static size_t checked_length(const struct segment *segment, size_t granule)
{
    size_t after_next = (granule / BITS + 2) * BITS;
    size_t last = is_last(segment, granule) ? granule : next_marked(segment, granule + 1);
    if (last == segment->end || (last > granule && is_first(segment, last)))
        return 0;
    size_t length = live_length(segment, granule);
    if (granule + length > after_next)
        last = next_marked(segment, after_next);
    return last < segment->end && is_last(segment, last) && last + 1 - granule == length ? length
                                                                                         : 0;
}

static TOUCHES_HOLES const char *walk_map(const struct segment *segment, size_t *holes)
{
    if (!is_last(segment, segment->first - 1) || !is_first(segment, segment->end))
        return "the map was overwritten";

    size_t live = 0;
    for (size_t granule = segment->first, length; granule < segment->end; granule += length) {
        bool is_live = is_first(segment, granule);
        length =
            is_live ? checked_length(segment, granule) : next_marked(segment, granule) - granule;
        if (length == 0)
            return "the map was overwritten";
        if (!is_live && (hole_at(segment, granule)->length != length ||
                         hole_at(segment, granule + length - 1)->length != length))
            return "free memory was written to";
        live += is_live ? length : 0;
        *holes += !is_live;
    }
    return live == segment->live ? NULL : "the count of live bytes is wrong";
}

/* A hole has one `previous`, so a walk that checks it cannot loop. */
static TOUCHES_HOLES const char *walk_bins(const struct segment *segment, size_t holes)
{
    for (size_t bin = 0; bin < segment->bins; bin++) {
        size_t previous = FIRST_HEAD + bin, link = segment->heads[bin];
        if (!link != !(segment->occupied[bin / BITS] & bit_for(bin)))
            return "the bins were overwritten";
        for (; link; previous = link, link = hole_linked(segment, link)->next, holes--) {
            size_t granule = link / CELLS_IN_GRANULE;
            if (link % CELLS_IN_GRANULE || granule < segment->first || granule >= segment->end ||
                is_first(segment, granule) || !is_last(segment, granule - 1))
                return "a link in free memory leads to no free block";
            const struct hole *hole = hole_at(segment, granule);
            if (hole->previous != previous || hole->bin != bin ||
                bin_for(segment->precision, hole->length) != bin)
                return "free memory was written to";
        }
    }
    return holes == 0 ? NULL : "a free block is in no bin";
}

const char *segment_find_fault(const struct segment *segment)
{
    size_t holes = 0;
    const char *fault = walk_map(segment, &holes);
    return fault ? fault : walk_bins(segment, holes);
}
