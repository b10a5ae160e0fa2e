#include "heap/caches/cache.h"

#include "heap/caches/capacity.h"
#include "heap/slabs/central.h"
#include "heap/slabs/slab.h"

/* Batches start small, so that a thread that needs few blocks takes few. */
#define FIRST_BATCH_BYTES 512

/* A thread that hands back this much, and half of what its cache has grown by, without a single
 * miss is only freeing. It may be about to sleep, so its cache gives up its growth. */
#define ONLY_FREEING_BYTES (1 * MIB)

/* Scattered blocks are out of the processor's caches unless they are flushed soon. */
enum { SCATTERED_BLOCKS = 16 };

/* When the whole heap is shrinking, each block that such a thread keeps may be the last one on its
 * page. Its stacks are then squeezed to pin about this much together. */
#define SQUEEZED_BYTES (512 * KIB)
#define SHRINKING_BYTES (64 * MIB)
#define OUTFLOW_STEP (256 * KIB)

/* How far the bytes in use have lately fallen. Fetches count double, so that a steady flow from one
 * thread to another soon brings it to zero. A lost update does no harm. */
PROCESS_WIDE size_t snug_private_recent_fall;

static uint16_t saturate(size_t count)
{
    return (uint16_t)min_size(count, UINT16_MAX);
}

/* Half the capacity leaves the stack as far as can be from both running dry and running over. A
 * thread that is going one way only gets the whole. */
static size_t batch_size(const struct bin *bin, size_t streak)
{
    size_t blocks = streak > bin->capacity ? bin->capacity : bin->capacity / 2;
    return clamp_size(blocks, 1, LARGEST_BATCH);
}

static void note_fetch(struct cache *cache, size_t bytes)
{
    cache->flushed_bytes = cache->squeeze = 0;
    cache->outflow -= (ptrdiff_t)bytes;
    if (cache->outflow > -(ptrdiff_t)OUTFLOW_STEP)
        return;
    size_t fall = SNUG_PEEK(snug_private_recent_fall);
    if (fall > 0)
        SNUG_POKE(snug_private_recent_fall, excess(fall, 2 * (size_t)-cache->outflow));
    cache->outflow = 0;
}

bool cache_refill(struct cache *cache, size_t size_class, struct span *fresh)
{
    struct bin *bin = &cache->bins[size_class];
    bin->is_open = true;
    if (bin->capacity < capacity_usual(size_class))
        capacity_set(cache, size_class, capacity_usual(size_class));
    if (bin->flushed > 0)
        capacity_grow(cache, size_class, bin->flushed);

    size_t warm = bin->fetched + bin->flushed + size_class_blocks_in(size_class, FIRST_BATCH_BYTES);
    size_t wanted = clamp_size(warm, 1, batch_size(bin, bin->fetched));
    size_t count = stack_fill(cache, size_class, wanted, fresh);
    bin->flushed = 0;
    bin->fetched = saturate(bin->fetched + count);
    note_fetch(cache, count * size_class_bytes(size_class));
    return count > 0;
}

/* The capacity of a stack that has not grown. */
static size_t plain_capacity(const struct cache *cache, size_t size_class, bool is_scattered)
{
    size_t most = is_scattered ? SCATTERED_BLOCKS : LARGEST_BATCH;
    if (cache->squeeze > 0)
        most = cache->squeeze / size_class_pinned_bytes(size_class);
    return min_size(capacity_usual(size_class), most);
}

static void squeeze(struct cache *cache)
{
    size_t open = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        open += cache->bins[size_class].is_open;
    cache->squeeze = SQUEEZED_BYTES / max_size(open, 1);
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        if (cache->bins[size_class].capacity > 0)
            capacity_set(cache, size_class, plain_capacity(cache, size_class, false));
}

static bool is_only_freeing(const struct cache *cache)
{
    return cache->flushed_bytes > max_size(ONLY_FREEING_BYTES, cache->grown_bytes / 2);
}

static void note_flush(struct cache *cache, size_t bytes)
{
    cache->flushed_bytes = min_size(cache->flushed_bytes + bytes, PTRDIFF_MAX);
    cache->outflow += (ptrdiff_t)bytes;
    if (cache->outflow < (ptrdiff_t)OUTFLOW_STEP)
        return;
    size_t fall = SNUG_PEEK(snug_private_recent_fall) + (size_t)cache->outflow;
    SNUG_POKE(snug_private_recent_fall, min_size(fall, 2 * SHRINKING_BYTES));
    cache->outflow = 0;

    capacity_share(cache);
    if (!is_only_freeing(cache))
        return;
    if (cache->grown_bytes > 0)
        capacity_shrink(cache, 0);
    if (fall < SHRINKING_BYTES || budget->caches == 1)
        cache->squeeze = 0;
    else
        squeeze(cache);
}

bool cache_make_room(struct cache *cache, size_t size_class)
{
    struct bin *bin = &cache->bins[size_class];
    if (!bin->is_open) {
        bin->is_open = true;
        capacity_set(cache, size_class, plain_capacity(cache, size_class, false));
    }
    if (cache->stacks.room[size_class] > 0)
        return true;

    size_t count = batch_size(bin, bin->flushed);
    size_t turns = stack_flush(cache, size_class, excess(bin->capacity, count));
    bin->flushed = saturate(bin->flushed + count);
    bin->fetched = 0;
    note_flush(cache, count * size_class_bytes(size_class));
    if (is_only_freeing(cache))
        capacity_set(cache, size_class, plain_capacity(cache, size_class, turns > count / 2));
    return cache->stacks.room[size_class] > 0;
}

void cache_shed(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        if (!cache->stacks.top[size_class])
            continue;
        const struct central *central = central_of(cache->shard, size_class);
        if (size_class > LAST_LINEAR_CLASS ||
            central_free_bytes(central, size_class) > FULL_SLAB_BYTES)
            stack_flush(cache, size_class, 0);
    }
}

static void close_bin(struct cache *cache, size_t size_class)
{
    struct bin *bin = &cache->bins[size_class];
    capacity_set(cache, size_class, 0);
    bin->flushed = bin->fetched = 0;
    bin->is_open = false;
}

void cache_shed_idle(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        uint8_t top = (uint8_t)((uintptr_t)cache->stacks.top[size_class] % 251);
        if (top == cache->bins[size_class].last_top && cache->stacks.top[size_class])
            close_bin(cache, size_class);
        cache->bins[size_class].last_top = top;
    }
}

void cache_reset(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        if (cache->bins[size_class].is_open)
            close_bin(cache, size_class);
    cache->flushed_bytes = cache->squeeze = 0;
    cache->misses_often = false;
}

size_t cache_bytes(const struct cache *cache)
{
    size_t bytes = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        bytes += stack_count(cache, size_class) * size_class_bytes(size_class);
    return bytes;
}
