#include "heap/cache.h"

#include "heap/central.h"

/* A stack usually holds this much, which is nothing for large blocks. One that keeps running both
 * dry and over may grow to CHURN_BLOCKS: misses fall with the square of the capacity. */
#define USUAL_BYTES (32 * KIB)
enum { MOST_BLOCKS = 256, CHURN_BLOCKS = 64 };

/* After so many misses or overflows in a row, the thread is only allocating or only freeing. */
enum { ONE_WAY_STREAK = 3, LONG_STREAK = 8 };

#define FIRST_BATCH_BYTES 512
enum { REFUSALS_BEFORE_SHRINKING = 1024 };

static size_t usual_capacity(size_t size_class)
{
    return min_size((uint32_t)USUAL_BYTES / (uint32_t)size_class_bytes(size_class), MOST_BLOCKS);
}

static size_t largest_capacity(size_t size_class)
{
    return max_size(usual_capacity(size_class), CHURN_BLOCKS);
}

static size_t capacity_of(const struct cache *cache, size_t size_class)
{
    return (size_t)(cache->stacks.limit[size_class] - cache->stacks.base[size_class]);
}

static size_t count_of(const struct cache *cache, size_t size_class)
{
    return (size_t)(cache->stacks.top[size_class] - cache->stacks.base[size_class]);
}

size_t cache_slots(void)
{
    size_t slots = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        slots += largest_capacity(size_class);
    return slots;
}

static void lay_out(struct cache *cache, size_t size_class)
{
    void **base = cache->slots + cache->slots_used;
    cache->slots_used += largest_capacity(size_class);
    SNUG_POKE(cache->stacks.base[size_class], base);
    SNUG_POKE(cache->stacks.top[size_class], base);
    cache->stacks.limit[size_class] = base + usual_capacity(size_class);
}

static void slide_down(void **to, void *const *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        SNUG_POKE(to[i], from[i]);
}

/* Hands back the oldest blocks, until at most `keep` remain. */
static void flush(struct cache *cache, size_t size_class, size_t keep)
{
    void **base = cache->stacks.base[size_class];
    size_t surplus = excess(count_of(cache, size_class), keep);
    if (surplus == 0)
        return;
    central_put(size_class, base, surplus);
    slide_down(base, base + surplus, keep);
    SNUG_POKE(cache->stacks.top[size_class], base + keep);
}

static void set_capacity(struct cache *cache, size_t size_class, size_t capacity)
{
    capacity = clamp_size(capacity, usual_capacity(size_class), largest_capacity(size_class));
    flush(cache, size_class, capacity);
    cache->grown_bytes +=
        (capacity - capacity_of(cache, size_class)) * size_class_bytes(size_class);
    cache->stacks.limit[size_class] = cache->stacks.base[size_class] + capacity;
}

/* When the budget has long been spent, every stack halves, and the busy ones grow back. */
static void grow(struct cache *cache, size_t size_class, size_t budget)
{
    size_t capacity = capacity_of(cache, size_class);
    size_t more = min_size(capacity / 2 + 1, largest_capacity(size_class) - capacity);
    if (more == 0)
        return;
    if (cache->grown_bytes + more * size_class_bytes(size_class) <= budget) {
        set_capacity(cache, size_class, capacity + more);
    } else if (++cache->refusals == REFUSALS_BEFORE_SHRINKING) {
        cache->refusals = 0;
        for (size_t other = FIRST_CLASS; other <= LAST_CLASS; other++)
            if (cache->stacks.base[other])
                set_capacity(cache, other, capacity_of(cache, other) / 2);
    }
}

/* Notes a miss, and says how many blocks to fetch. */
static size_t plan_refill(struct cache *cache, size_t size_class, size_t budget)
{
    struct bin *bin = &cache->bins[size_class];
    if (bin->streak < 0) {
        bin->streak = 0;
        grow(cache, size_class, budget);
    }
    if (bin->streak < LONG_STREAK)
        bin->streak++;

    size_t capacity = capacity_of(cache, size_class);
    size_t most = bin->streak >= ONE_WAY_STREAK ? capacity : capacity / 2;
    size_t warm =
        ((uint32_t)FIRST_BATCH_BYTES << bin->warmth) / snug_private_tables.size[size_class];
    if (warm < most)
        bin->warmth++;
    return max_size(min_size(warm, most), 1);
}

bool cache_refill(struct cache *cache, size_t size_class, size_t budget, struct span *fresh)
{
    if (!cache->stacks.base[size_class])
        lay_out(cache, size_class);
    void **base = cache->stacks.base[size_class];
    size_t wanted = plan_refill(cache, size_class, budget);
    size_t got = central_take(size_class, base + wanted, wanted, fresh);
    if (got < wanted)
        slide_down(base, base + wanted - got, got);
    SNUG_POKE(cache->stacks.top[size_class], base + got);
    return got > 0;
}

bool cache_make_room(struct cache *cache, size_t size_class, size_t budget)
{
    struct bin *bin = &cache->bins[size_class];
    if (!cache->stacks.base[size_class])
        lay_out(cache, size_class);
    if (count_of(cache, size_class) < capacity_of(cache, size_class))
        return true;

    if (bin->streak > 0)
        bin->streak = 0;
    if (bin->streak > -LONG_STREAK)
        bin->streak--;
    size_t capacity = capacity_of(cache, size_class);
    flush(cache, size_class, bin->streak <= -ONE_WAY_STREAK ? 0 : capacity / 2);
    if (cache->grown_bytes > (bin->streak == -LONG_STREAK ? 0 : budget))
        set_capacity(cache, size_class, capacity / 2);
    return capacity_of(cache, size_class) > 0;
}

void cache_drain(struct cache *cache, size_t first_class)
{
    for (size_t size_class = first_class; size_class <= LAST_CLASS; size_class++) {
        if (count_of(cache, size_class) > 0) {
            flush(cache, size_class, 0);
            cache->bins[size_class].warmth /= 2;
        }
    }
}

void cache_reset(struct cache *cache)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        if (!cache->stacks.base[size_class])
            continue;
        flush(cache, size_class, 0);
        if (cache->grown_bytes > 0)
            set_capacity(cache, size_class, 0);
        cache->bins[size_class] = (struct bin){0};
    }
}

/* While a stack is being laid out, one of its ends may still be NULL. */
static size_t peek_count(const struct cache *cache, size_t size_class, void ***base)
{
    void **top = SNUG_PEEK(cache->stacks.top[size_class]);
    *base = SNUG_PEEK(cache->stacks.base[size_class]);
    return top && *base ? (size_t)(top - *base) : 0;
}

bool cache_holds(const struct cache *cache, size_t size_class, const void *block)
{
    void **base;
    size_t count = peek_count(cache, size_class, &base);
    for (size_t i = 0; i < count; i++)
        if (SNUG_PEEK(base[i]) == block)
            return true;
    return false;
}

size_t cache_bytes(const struct cache *cache)
{
    size_t bytes = 0;
    void **base;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++)
        bytes += peek_count(cache, size_class, &base) * size_class_bytes(size_class);
    return bytes;
}
