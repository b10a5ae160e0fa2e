#include "heap/cache.h"

#include "heap/central.h"
#include "platform/message.h"

/* A stack usually holds this much, which is nothing for large blocks. */
#define USUAL_BYTES (32 * KIB)

/* A stack that has to fetch what it has just handed back grows by that much, up to the larger of
 * these. Handing back more than that in a row shows that the thread is only freeing. */
#define GROWN_BYTES (256 * KIB)
enum { GROWN_BLOCKS = 64 };

/* Batches start small, so that a thread that needs few blocks takes few. */
#define FIRST_BATCH_BYTES 512
enum { LARGEST_BATCH = 256 };

enum { REFUSALS_BEFORE_SHRINKING = 1024 };

/* `bytes` is at most GROWN_BYTES. */
static size_t blocks_in(size_t bytes, size_t size_class)
{
    return (size_t)((uint64_t)bytes * snug_private_tables.reciprocal[size_class] >> 32);
}

static size_t usual_capacity(size_t size_class)
{
    return min_size(blocks_in(USUAL_BYTES, size_class), LARGEST_BATCH);
}

static size_t largest_capacity(size_t size_class)
{
    return max_size(blocks_in(GROWN_BYTES, size_class), GROWN_BLOCKS);
}

static uint16_t saturate(size_t count)
{
    return (uint16_t)min_size(count, UINT16_MAX);
}

/* The stack must not hold more than that. */
static void set_capacity(struct cache *cache, size_t size_class, size_t capacity)
{
    size_t room = capacity - cache_count(cache, size_class);
    SNUG_POKE(cache->stacks.room[size_class], (uint32_t)room);
    SNUG_POKE(cache->bins[size_class].capacity, (uint16_t)capacity);
}

static struct bin *open_bin(struct cache *cache, size_t size_class)
{
    struct bin *bin = &cache->bins[size_class];
    if (!bin->is_open) {
        bin->is_open = true;
        set_capacity(cache, size_class, usual_capacity(size_class));
    }
    return bin;
}

static void flush_batch(struct cache *cache, size_t size_class, size_t count)
{
    void *blocks[LARGEST_BATCH];
    struct snug_free_block *block = cache->stacks.top[size_class];
    for (size_t i = 0; i < count; i++, block = block->next) {
        if (SNUG_UNLIKELY(!block || !snug_is_sealed(block)))
            message_abort("corrupted free list", block);
        blocks[i] = block;
    }
    SNUG_POKE(cache->stacks.top[size_class], block);
    SNUG_POKE(cache->stacks.room[size_class], cache->stacks.room[size_class] + (uint32_t)count);
    central_put(size_class, blocks, count);
}

/* Hands back blocks until at most `keep` remain. */
static void flush(struct cache *cache, size_t size_class, size_t keep)
{
    for (size_t count; (count = excess(cache_count(cache, size_class), keep)) > 0;)
        flush_batch(cache, size_class, min_size(count, LARGEST_BATCH));
}

static void resize(struct cache *cache, size_t size_class, size_t capacity)
{
    capacity = max_size(capacity, usual_capacity(size_class));
    flush(cache, size_class, capacity);
    size_t change = capacity - cache->bins[size_class].capacity; /* wraps when it shrinks */
    cache->grown_bytes += change * size_class_bytes(size_class);
    set_capacity(cache, size_class, capacity);
}

/* When the budget has long been spent, every stack shrinks, and the busy ones grow back. */
static void grow(struct cache *cache, size_t size_class, size_t more, size_t budget)
{
    size_t capacity = cache->bins[size_class].capacity;
    more = min_size(more, largest_capacity(size_class) - capacity);
    if (more == 0)
        return;
    if (more * size_class_bytes(size_class) <= excess(budget, cache->grown_bytes)) {
        resize(cache, size_class, capacity + more);
    } else if (++cache->refusals == REFUSALS_BEFORE_SHRINKING) {
        cache->refusals = 0;
        for (size_t other = FIRST_CLASS; other <= LAST_CLASS; other++)
            if (cache->bins[other].is_open)
                resize(cache, other, cache->bins[other].capacity * 3U / 4);
    }
}

/* Half the capacity leaves the stack as far as can be from both running dry and running over. A
 * thread that is going one way only gets the whole. */
static size_t batch_size(const struct bin *bin, size_t streak)
{
    size_t blocks = streak > bin->capacity ? bin->capacity : bin->capacity / 2;
    return clamp_size(blocks, 1, LARGEST_BATCH);
}

bool cache_refill(struct cache *cache, size_t size_class, size_t budget, struct span *fresh)
{
    struct bin *bin = open_bin(cache, size_class);
    if (bin->flushed > 0 && bin->flushed < largest_capacity(size_class))
        grow(cache, size_class, bin->flushed, budget);
    size_t warm = bin->fetched + bin->flushed + blocks_in(FIRST_BATCH_BYTES, size_class);
    size_t wanted = clamp_size(warm, 1, batch_size(bin, bin->fetched));
    bin->flushed = 0;

    void *blocks[LARGEST_BATCH];
    size_t count = central_take(size_class, blocks, wanted, fresh);
    bin->fetched = saturate(bin->fetched + count);

    /* A stack without capacity holds its one block only until the caller pops it. */
    struct snug_free_block *top = NULL;
    for (size_t i = count; i-- > 0; top = blocks[i]) {
        if (SNUG_UNLIKELY(!snug_is_sealed(blocks[i])))
            message_abort("corrupted free list", blocks[i]);
        snug_seal(blocks[i], top);
    }
    SNUG_POKE(cache->stacks.top[size_class], top);
    SNUG_POKE(cache->stacks.room[size_class], (uint32_t)(bin->capacity - count));
    return count > 0;
}

bool cache_make_room(struct cache *cache, size_t size_class, size_t budget)
{
    struct bin *bin = open_bin(cache, size_class);
    if (cache->stacks.room[size_class] > 0)
        return true;

    size_t count = batch_size(bin, bin->flushed);
    bin->flushed = saturate(bin->flushed + count);
    bin->fetched = 0;
    flush(cache, size_class, excess(bin->capacity, count));
    if (bin->flushed >= largest_capacity(size_class) + bin->capacity)
        resize(cache, size_class, 0);
    else if (cache->grown_bytes > budget)
        resize(cache, size_class, bin->capacity / 2U);
    return bin->capacity > 0;
}

void cache_drain(struct cache *cache, size_t first_class)
{
    for (size_t size_class = first_class; size_class <= LAST_CLASS; size_class++)
        flush(cache, size_class, 0);
}

void cache_reset(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        struct bin *bin = &cache->bins[size_class];
        if (!bin->is_open)
            continue;
        flush(cache, size_class, 0);
        resize(cache, size_class, 0);
        bin->flushed = bin->fetched = 0;
    }
}

size_t cache_bytes(const struct cache *cache)
{
    size_t bytes = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        bytes += cache_count(cache, size_class) * size_class_bytes(size_class);
    return bytes;
}

/* The class's lock keeps its slabs mapped, so any block of the class is safe to read. A link is
 * followed only under its seal, since the owner may pop and overwrite blocks meanwhile. */
bool cache_holds(const struct cache *cache, size_t size_class, const void *block)
{
    lock_acquire(&central_of(size_class)->lock);
    const struct snug_free_block *held = SNUG_PEEK(cache->stacks.top[size_class]);
    for (size_t left = UINT16_MAX; left > 0 && held != block; left--) {
        if (snug_class_at(held) != size_class)
            break;
        const struct snug_free_block *next = SNUG_PEEK(held->next);
        held = SNUG_PEEK(held->seal) == snug_seal_of(held, next) ? next : NULL;
    }
    lock_release(&central_of(size_class)->lock);
    return held == block;
}
