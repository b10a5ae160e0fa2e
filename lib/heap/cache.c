#include "heap/cache.h"

#include "heap/central.h"
#include "heap/runs.h"
#include "heap/slab.h"
#include "platform/message.h"

/* A stack usually holds this much, which is nothing for large blocks. */
#define USUAL_BYTES (32 * KIB)

/* A stack that has to fetch what it has just handed back wishes to grow by that much, up to the
 * larger of these. */
#define GROWN_BYTES (256 * KIB)
enum { GROWN_BLOCKS = 64 };

/* Any cache may grow a little. Beyond that, it grows only while its wishes come so fast that misses
 * take a percent of its time, and only within the budget of all caches. */
#define ASSURED_GROWTH (512 * KIB)
#define SHARED_BUDGET (64 * MIB)
#define SOLE_BUDGET (128 * MIB) /* every trim reaches the only cache */
enum { WISHES_TIMED = 16, MICROSECONDS_PER_WISH = 20, REFUSALS_BEFORE_SHRINKING = 1024 };

/* A thread that hands back this much, and half of what its cache has grown by, without a
 * single miss is only freeing. It may be about to sleep, so its cache shrinks. */
#define ONLY_FREEING_BYTES (1 * MIB)

/* Scattered blocks each pin a slab, and are out of the processor's caches unless flushed soon. */
enum { SCATTERED_BLOCKS = 32 };

/* Batches start small, so that a thread that needs few blocks takes few. */
#define FIRST_BATCH_BYTES 512
enum { LARGEST_BATCH = 256 };

struct cache_budget snug_private_cache_budget;
static struct cache_budget *const budget = &snug_private_cache_budget;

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

/* Returns how many runs of neighbours the blocks came in. */
static size_t flush_batch(struct cache *cache, size_t size_class, size_t count)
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
    return central_put(size_class, blocks, count);
}

/* Hands back blocks until at most `keep` remain. */
static void flush(struct cache *cache, size_t size_class, size_t keep)
{
    for (size_t count; (count = excess(cache_count(cache, size_class), keep)) > 0;)
        flush_batch(cache, size_class, min_size(count, LARGEST_BATCH));
}

static void resize(struct cache *cache, size_t size_class, size_t capacity)
{
    size_t usual = usual_capacity(size_class);
    size_t change = excess(capacity, usual) - excess(cache->bins[size_class].capacity, usual);
    if (change != 0) { /* wraps when it shrinks */
        cache->grown_bytes += change * size_class_bytes(size_class);
        counter_add(&budget->grown_bytes, change * size_class_bytes(size_class));
    }
    flush(cache, size_class, capacity);
    set_capacity(cache, size_class, capacity);
}

/* Leaves each grown stack this many quarters of its capacity, or the usual if that is more. */
static void shrink(struct cache *cache, size_t quarters)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        size_t capacity = cache->bins[size_class].capacity;
        if (capacity > 0 && capacity > usual_capacity(size_class))
            resize(cache, size_class,
                   max_size(capacity * quarters / 4, usual_capacity(size_class)));
    }
}

static bool is_missing_often(struct cache *cache)
{
    if (++cache->wishes % WISHES_TIMED == 0) {
        uint32_t now = os_microseconds();
        cache->misses_often = now - cache->wishes_timed_at < WISHES_TIMED * MICROSECONDS_PER_WISH;
        cache->wishes_timed_at = now;
    }
    return cache->misses_often;
}

/* A cache may have up to twice an even share. */
static bool is_within_budget(const struct cache *cache, size_t more)
{
    size_t caches = budget->caches;
    size_t total = caches > 1 ? SHARED_BUDGET : SOLE_BUDGET;
    return (uint64_t)(cache->grown_bytes + more) * caches <= 2 * total &&
           budget->grown_bytes + more <= total;
}

/* When the budget has long been spent, every stack shrinks, and the busy ones grow back. */
static void grow(struct cache *cache, size_t size_class, size_t more)
{
    size_t capacity = cache->bins[size_class].capacity;
    more = min_size(more, largest_capacity(size_class) - capacity);
    size_t bytes = more * size_class_bytes(size_class);
    bool is_assured = cache->grown_bytes + bytes <= ASSURED_GROWTH;
    if (more == 0 || (!is_assured && !is_missing_often(cache)))
        return;
    if (is_assured || is_within_budget(cache, bytes)) {
        resize(cache, size_class, capacity + more);
    } else if (++cache->refusals % REFUSALS_BEFORE_SHRINKING == 0) {
        shrink(cache, 3);
    }
}

/* Half the capacity leaves the stack as far as can be from both running dry and running over. A
 * thread that is going one way only gets the whole. */
static size_t batch_size(const struct bin *bin, size_t streak)
{
    size_t blocks = streak > bin->capacity ? bin->capacity : bin->capacity / 2;
    return clamp_size(blocks, 1, LARGEST_BATCH);
}

bool cache_refill(struct cache *cache, size_t size_class, struct span *fresh)
{
    struct bin *bin = open_bin(cache, size_class);
    if (bin->flushed > 0 && bin->capacity < usual_capacity(size_class))
        resize(cache, size_class, usual_capacity(size_class));
    if (bin->flushed > 0 && bin->flushed < largest_capacity(size_class))
        grow(cache, size_class, bin->flushed);
    size_t warm = bin->fetched + bin->flushed + blocks_in(FIRST_BATCH_BYTES, size_class);
    size_t wanted = clamp_size(warm, 1, batch_size(bin, bin->fetched));
    bin->flushed = 0;
    cache->flushed_bytes = 0;

    void *blocks[LARGEST_BATCH];
    size_t count = central_take(cache->shard, size_class, blocks, wanted, fresh);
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

bool cache_make_room(struct cache *cache, size_t size_class)
{
    struct bin *bin = open_bin(cache, size_class);
    if (cache->stacks.room[size_class] > 0)
        return true;

    size_t count = batch_size(bin, bin->flushed);
    size_t slabs = bin->capacity > 0 ? flush_batch(cache, size_class, count) : 0;
    bin->flushed = saturate(bin->flushed + count);
    bin->fetched = 0;
    cache->flushed_bytes += count * size_class_bytes(size_class);
    if (cache->grown_bytes > SHARED_BUDGET && budget->caches > 1)
        shrink(cache, 2);
    if (cache->flushed_bytes > ONLY_FREEING_BYTES) {
        if (cache->grown_bytes > 0 && cache->flushed_bytes > cache->grown_bytes / 2)
            shrink(cache, 0);
        if (slabs > count / 2 && bin->capacity > SCATTERED_BLOCKS)
            resize(cache, size_class, SCATTERED_BLOCKS);
    }
    return cache->stacks.room[size_class] > 0;
}

void cache_shed(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        if (cache->stacks.top[size_class] &&
            (size_class > LAST_LINEAR_CLASS ||
             central_free_bytes(central_of(cache->shard, size_class), size_class) >
                 FULL_SLAB_BYTES))
            flush(cache, size_class, 0);
}

static void reset_bin(struct cache *cache, size_t size_class)
{
    struct bin *bin = &cache->bins[size_class];
    if (!bin->is_open)
        return;
    flush(cache, size_class, 0);
    resize(cache, size_class, usual_capacity(size_class));
    bin->flushed = bin->fetched = 0;
}

void cache_shed_idle(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        uint8_t top = (uint8_t)((uintptr_t)cache->stacks.top[size_class] % 251);
        if (top == cache->bins[size_class].last_top && cache->stacks.top[size_class])
            reset_bin(cache, size_class);
        cache->bins[size_class].last_top = top;
    }
}

void cache_reset(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        reset_bin(cache, size_class);
    cache->flushed_bytes = 0;
    cache->misses_often = false;
}

size_t cache_bytes(const struct cache *cache)
{
    size_t bytes = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        bytes += cache_count(cache, size_class) * size_class_bytes(size_class);
    return bytes;
}

/* The page lock keeps the heap mapped, so any block of the class is safe to read. A link is
 * followed only under its seal, since the owner may pop and overwrite blocks meanwhile. */
bool cache_holds(const struct cache *cache, size_t size_class, const void *block)
{
    lock_acquire(&runs->lock);
    const struct snug_free_block *held = SNUG_PEEK(cache->stacks.top[size_class]);
    for (size_t left = UINT16_MAX; left > 0 && held != block; left--) {
        if (snug_class_at(held) != size_class)
            break;
        const struct snug_free_block *next = SNUG_PEEK(held->next);
        held = SNUG_PEEK(held->seal) == snug_seal_of(held, next) ? next : NULL;
    }
    lock_release(&runs->lock);
    return held == block;
}
