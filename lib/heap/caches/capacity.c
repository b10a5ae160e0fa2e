#include "heap/caches/capacity.h"

#include "platform/lock.h"

/* A stack grows up to the larger of these. */
#define GROWN_BYTES (256 * KIB)
enum { GROWN_BLOCKS = 64 };

/* Any cache may grow a little. Beyond that, it grows only while its wishes come so fast that misses
 * take a percent of its time, and only within the budget of all caches. */
#define ASSURED_GROWTH (512 * KIB)
#define SHARED_BUDGET (64 * MIB)
#define SOLE_BUDGET (128 * MIB) /* every trim reaches the only cache */
enum { WISHES_TIMED = 16, MICROSECONDS_PER_WISH = 20, REFUSALS_BEFORE_SHRINKING = 1024 };

struct capacity_budget snug_private_capacity_budget;

void capacity_set(struct cache *cache, size_t size_class, size_t capacity)
{
    size_t old = cache->bins[size_class].capacity;
    if (capacity == old)
        return;
    size_t usual = capacity_usual(size_class);
    size_t change = (excess(capacity, usual) - excess(old, usual)) * size_class_bytes(size_class);
    if (change != 0) { /* wraps when it shrinks */
        cache->grown_bytes += change;
        counter_add(&budget->grown_bytes, change);
    }
    stack_set_capacity(cache, size_class, capacity);
}

void capacity_shrink(struct cache *cache, size_t quarters)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        size_t capacity = cache->bins[size_class].capacity;
        size_t usual = capacity_usual(size_class);
        if (capacity > usual)
            capacity_set(cache, size_class, max_size(capacity * quarters / 4, usual));
    }
}

void capacity_share(struct cache *cache)
{
    if (cache->grown_bytes > SHARED_BUDGET && budget->caches > 1)
        capacity_shrink(cache, 2);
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
void capacity_grow(struct cache *cache, size_t size_class, size_t more)
{
    size_t capacity = cache->bins[size_class].capacity;
    size_t largest = max_size(size_class_blocks_in(size_class, GROWN_BYTES), GROWN_BLOCKS);
    if (more >= largest || capacity == largest)
        return;
    more = min_size(more, largest - capacity);
    size_t bytes = more * size_class_bytes(size_class);
    bool is_assured = cache->grown_bytes + bytes <= ASSURED_GROWTH;
    if (!is_assured && !is_missing_often(cache))
        return;
    if (is_assured || is_within_budget(cache, bytes))
        capacity_set(cache, size_class, capacity + more);
    else if (++cache->refusals % REFUSALS_BEFORE_SHRINKING == 0)
        capacity_shrink(cache, 3);
}
