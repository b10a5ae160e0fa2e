/* A zone on the heap: one segment in each of its chunks. Each new chunk has room for the request
 * and half of all that the zone holds, so that there are few to search. */
#include "region/host.h"
#include "region/hosted/chunk_table.h"
#include "region/zone_core.h"

#include <snug/heap.h>
#include <sys/param.h>

/* Beside less room than this, a segment's fixed records would weigh too much. */
constexpr size_t LEAST_ROOM = 16 << 10;

struct heap_zone {
    snug_zone core;
    struct chunk_table chunks;
    struct segment *spare; /* the only one that may be empty */
    size_t limit;
};

static struct segment *segment_at(const snug_zone *core, size_t index)
{
    const struct chunk_table *chunks = &((const struct heap_zone *)core)->chunks;
    return index < chunks->count ? (void *)chunks->entries[index].base : nullptr;
}

static size_t index_of(const snug_zone *core, const void *address)
{
    return chunk_table_find(&((const struct heap_zone *)core)->chunks, address);
}

static struct segment *find(const snug_zone *core, const void *address)
{
    return segment_at(core, index_of(core, address));
}

static void drop(struct heap_zone *zone, const struct segment *segment)
{
    size_t index = index_of(&zone->core, segment);
    struct chunk *chunk = zone->chunks.entries[index].chunk;
    if (segment == zone->core.current)
        zone_enter(&zone->core, nullptr);
    if (segment == zone->spare)
        zone->spare = nullptr;
    zone->core.held -= chunk->held;
    chunk_table_remove(&zone->chunks, index);
    chunk_destroy(zone->core.watch, chunk);
}

static void drop_spare(struct heap_zone *zone)
{
    if (zone->spare && segment_is_empty(zone->spare))
        drop(zone, zone->spare);
}

/* The last segment to empty stays, so that a block that comes and goes does not make one each time;
 * but only if it is small, or under half the rest of the zone. */
static void emptied(snug_zone *core, struct segment *segment)
{
    struct heap_zone *zone = (struct heap_zone *)core;
    if (segment != zone->spare)
        drop_spare(zone);
    zone->spare = segment;
    size_t held = zone->chunks.entries[index_of(core, segment)].chunk->held;
    if (held > MAX(CHUNK_FULL_SIZE, (core->held - held) / 2))
        drop(zone, segment);
}

static size_t room_in(size_t bytes)
{
    return bytes - segment_overhead(bytes);
}

static struct segment *add_segment(struct heap_zone *zone, size_t bytes)
{
    snug_zone *core = &zone->core;
    struct chunk *chunk = chunk_cost(GRANULE, bytes) <= zone->limit - core->held
                              ? chunk_create(core->watch, GRANULE, bytes)
                              : nullptr;
    if (!chunk)
        return nullptr;
    core->held += chunk->held;
    chunk_table_insert(&zone->chunks, chunk);
    /* The heap's rounding is of use unless it brings more bins than it pays for. */
    if (chunk->size <= SEGMENT_MOST_BYTES && room_in(chunk->size) > room_in(bytes))
        bytes = chunk->size;
    if (watching(core->watch))
        watch_exempt(chunk->base, segment_overhead(bytes));
    return segment_create(chunk->base, bytes);
}

/* Short of memory or near the limit, settles for less room to spare. */
static struct segment *grow(struct heap_zone *zone, size_t align, size_t size)
{
    snug_zone *core = &zone->core;
    size_t least = segment_bytes_for(align, size);
    drop_spare(zone);
    if (least == SIZE_MAX ||
        !chunk_table_reserve(&zone->chunks, zone->limit - core->held, &core->held) ||
        chunk_cost(GRANULE, least) > zone->limit - core->held)
        return nullptr;
    for (size_t extra = MAX(core->held / 2, LEAST_ROOM);; extra /= 2) {
        struct segment *segment = add_segment(zone, segment_bytes_for(align, size + extra));
        if (segment || extra == 0)
            return segment;
    }
}

static void *alloc(snug_zone *core, size_t align, size_t size)
{
    struct heap_zone *zone = (struct heap_zone *)core;
    size_t count = zone->chunks.count, index = index_of(core, core->current);
    struct segment *segment = nullptr;
    void *block = nullptr;
    for (size_t tried = 0; !block && tried < count; tried++) {
        segment = segment_at(core, index);
        block = segment_alloc(segment, align, size);
        index = index + 1 < count ? index + 1 : 0;
    }
    if (!block && (segment = grow(zone, MAX(align, GRANULE), size)))
        block = segment_alloc(segment, align, size);
    if (block)
        zone_enter(core, segment);
    return block;
}

static void destroy(snug_zone *core)
{
    struct heap_zone *zone = (struct heap_zone *)core;
    chunk_table_destroy(&zone->chunks, core->watch);
    if (watching(core->watch))
        watch_stop(core->watch);
    SNUG_DELETE(zone);
}

static const struct zone_growth on_heap = {alloc, find, segment_at, emptied, destroy};

snug_zone *snug_zone_create(size_t limit)
{
    size_t held = snug_good_size(sizeof(struct heap_zone));
    struct heap_zone *zone = !limit || held <= limit ? SNUG_NEW(struct heap_zone) : nullptr;
    if (!zone)
        return host_no_memory();
    *zone = (struct heap_zone){
        .core = {.held = held, .growth = &on_heap, .watch = watch_start_on_heap()},
        .limit = limit ? limit : SIZE_MAX,
    };
    return &zone->core;
}
