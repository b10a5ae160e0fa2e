/* A zone's statistics and consistency check. */
#include "host.h"
#include "zone_core.h"

static const struct segment *segment_at(const snug_zone *zone, size_t index)
{
    if (zone->growth)
        return zone->growth->at(zone, index);
    return index == 0 ? zone->current : NULL;
}

void snug_zone_get_stats(const snug_zone *zone, snug_zone_stats *stats, size_t size)
{
    snug_zone_stats sum;
    sum.live_bytes = sum.free_bytes = sum.largest_free = 0;
    sum.held_bytes = zone->held;
    const struct segment *segment;
    zone_look_away(zone);
    for (size_t i = 0; (segment = segment_at(zone, i)); i++)
        segment_add_stats(segment, &sum);
    zone_look_back(zone);
    sum.largest_free -= sum.largest_free > zone_gap(zone) ? zone_gap(zone) : sum.largest_free;

    host_zero(stats, size);
    host_copy(stats, &sum, size < sizeof sum ? size : sizeof sum);
}

bool snug_zone_check(const snug_zone *zone)
{
    const struct segment *segment;
    const char *fault = NULL;
    zone_look_away(zone);
    for (size_t i = 0; !fault && (segment = segment_at(zone, i)); i++)
        fault = segment_find_fault(segment);
    zone_look_back(zone);
    if (fault)
        host_report("zone check", fault);
    return !fault;
}
