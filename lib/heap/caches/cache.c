#include "heap/caches/cache.h"

#include "heap/records/fault.h"

/* Batches start small, so that a thread that needs few blocks takes few. */
constexpr size_t FIRST_BATCH_BYTES = 512;
constexpr size_t FULL_BATCH_BYTES = 64 * KIB;

/* More than a processor's core has to itself. */
constexpr size_t CORE_CACHE_BYTES = 4 * MIB;

enum {
    FULL_BATCH_BLOCKS = 4, /* even if that is more bytes: a batch must pay for its lock */
    MOST_ROOM = (1 << 19) - 1,
    MOST_PARKED = 4 * LARGEST_BATCH,
    FIRST_TIMER = 16,
    MOST_TIMEOUTS = 6,
    SWEEP_TIMEOUTS = 2,
    /* Enough misses to pay for what the policy does if the larger share proves too much. */
    REFUSALS_PER_DOUBLING = 4096,
};

struct cache_totals snug_private_cache_totals = {.share = LARGEST_SHARE};

static size_t room_of(const struct cache *cache, size_t size_class)
{
    return SNUG_PEEK(cache->stacks.gauge[size_class]) / SNUG_GAUGE_ROOM & MOST_ROOM;
}

size_t cache_count(const struct cache *cache, size_t size_class)
{
    return excess(cache->bins[size_class].capacity, room_of(cache, size_class));
}

bool cache_holds(const struct cache *cache, size_t size_class, const void *block)
{
    struct chain stack = {SNUG_PEEK(cache->stacks.top[size_class]),
                          cache->bins[size_class].capacity};
    return chain_holds(stack, size_class, block);
}

static struct chain stack_of(const struct cache *cache, size_t size_class)
{
    return (struct chain){cache->stacks.top[size_class], cache_count(cache, size_class)};
}

/* `bytes` wraps, so it can subtract too. */
static void add_capacity(struct cache *cache, size_t bytes)
{
    if (bytes == 0)
        return;
    SNUG_POKE(cache->capacity_bytes, cache->capacity_bytes + bytes);
    if (cache->drain_to == NO_REQUEST)
        counter_add(&cache_totals->capacity_bytes, bytes);
}

static void set_stack(struct cache *cache, size_t size_class, struct chain chain, size_t capacity)
{
    struct bin *bin = &cache->bins[size_class];
    add_capacity(cache, (capacity - bin->capacity) * size_class_bytes(size_class));
    bin->capacity = (uint32_t)capacity;
    uint32_t timer = ((uint32_t)FIRST_TIMER << bin->timeouts) - 1;
    SNUG_POKE(cache->stacks.top[size_class], chain.first);
    SNUG_POKE(cache->stacks.gauge[size_class],
              timer * SNUG_GAUGE_TIMER + (uint32_t)(capacity - chain.count) * SNUG_GAUGE_ROOM);
}

static struct bin *use_bin(struct cache *cache, size_t size_class)
{
    cache->in_use[size_class / WORD_BITS] |= bitmap_bit(size_class);
    struct bin *bin = &cache->bins[size_class];
    bin->seen_gauge = 0;
    bin->is_idle = false;
    return bin;
}

static size_t full_batch(size_t size_class)
{
    return clamp_size(size_class_blocks_in(size_class, FULL_BATCH_BYTES), FULL_BATCH_BLOCKS,
                      LARGEST_BATCH);
}

static size_t share_in_blocks(size_t size_class)
{
    return size_class_blocks_in(size_class, SNUG_PEEK(cache_totals->share));
}

static void note_refusal(struct cache *cache)
{
    if (++cache->refusals % REFUSALS_PER_DOUBLING == 0)
        SNUG_POKE(cache_totals->share, min_size(2 * SNUG_PEEK(cache_totals->share), LARGEST_SHARE));
}

/* The capacity that a stack gets if it wants `wanted`. Scattered blocks are better off back in
 * their slabs, from where they come in address order. */
static size_t grown_capacity(struct cache *cache, size_t size_class, size_t wanted)
{
    const struct bin *bin = &cache->bins[size_class];
    size_t allowed = share_in_blocks(size_class);
    wanted = min_size(wanted, bin->is_scattered ? 2 * LARGEST_BATCH : MOST_ROOM);
    if (wanted > allowed)
        note_refusal(cache);
    return max_size(min_size(wanted, allowed), bin->capacity);
}

/* Half the capacity leaves the stack as far as can be from both running dry and running over. A
 * thread that is going one way only gets the whole. */
static size_t batch_size(size_t size_class, size_t capacity, size_t streak)
{
    return clamp_size(streak > capacity ? capacity : capacity / 2, 1, full_batch(size_class));
}

void *cache_refill(struct cache *cache, size_t shard, size_t size_class, struct span *fresh)
{
    struct bin *bin = use_bin(cache, size_class);
    struct chain chain = {};
    if (!fresh)
        chain = central_unpark(central_of(shard, size_class), size_class);
    size_t warm = size_class_blocks_in(size_class, FIRST_BATCH_BYTES) + 1;
    if (size_class_bytes(size_class) <= LARGEST_SHARED_BYTES)
        warm = min_size(warm + bin->fetched / 4, full_batch(size_class));
    size_t wanted = max_size(bin->capacity + bin->flushed, max_size(bin->former_capacity, warm));
    size_t capacity = grown_capacity(cache, size_class, wanted);
    size_t count = min_size(batch_size(size_class, capacity, bin->fetched),
                            warm + bin->flushed + bin->former_capacity / 4);
    if (!chain.first)
        chain = central_take(shard, size_class, count, fresh);
    struct snug_free_block *block = chain.first;
    if (block && !snug_is_sealed(block))
        fault_note("corrupted free list", block);
    if (!block || fault_noted)
        return nullptr;
    bin->flushed = bin->former_capacity = 0;
    bin->fetched = (uint16_t)min_size(bin->fetched + chain.count, UINT16_MAX);
    chain = (struct chain){block->next, chain.count - 1};
    set_stack(cache, size_class, chain, max_size(capacity, chain.count));
    snug_unseal(block);
    return block;
}

/* The step between the top three blocks if they are neighbours in order, or else 0. It wraps. */
static uintptr_t step_of(struct chain chain, size_t size_class)
{
    const struct snug_free_block *top = chain.first;
    if (chain.count < 3 || !snug_is_sealed(top) || !snug_is_sealed(top->next))
        return 0;
    uintptr_t step = (uintptr_t)top - (uintptr_t)top->next;
    bool is_steady = step == (uintptr_t)top->next - (uintptr_t)top->next->next;
    return is_steady && min_size(step, 0 - step) == size_class_stride(size_class) ? step : 0;
}

/* `free` reads each block, and among many classes the processor cannot tell that they come in
 * order. If they do, this fetches as many as a timer of SWEEP_TIMEOUTS lets through. */
static bool prefetch_sweep(const struct cache *cache, size_t size_class, struct chain chain)
{
    const struct bin *bin = &cache->bins[size_class];
    bool is_cold = cache->capacity_bytes > CORE_CACHE_BYTES || bin->flushed > LARGEST_BATCH;
    uintptr_t step = is_cold ? step_of(chain, size_class) : 0;
    for (size_t i = 1; step != 0 && i <= FIRST_TIMER << SWEEP_TIMEOUTS; i++)
        __builtin_prefetch((const void *)((uintptr_t)chain.first + i * step));
    return step != 0;
}

/* A stack that only receives grows to a quarter of what has passed through it. Each block that it
 * keeps may be all that holds a slab, and this keeps those few beside the slabs that it has freed.
 */
bool cache_make_room(struct cache *cache, size_t shard, size_t size_class)
{
    struct bin *bin = use_bin(cache, size_class);
    struct chain chain = stack_of(cache, size_class);
    size_t capacity = bin->capacity;
    size_t timeouts = min_size(bin->timeouts + (size_t)(chain.count < capacity), MOST_TIMEOUTS);
    bin->timeouts = (uint8_t)(prefetch_sweep(cache, size_class, chain) ? SWEEP_TIMEOUTS : timeouts);
    if (chain.count >= capacity) {
        size_t count = batch_size(size_class, capacity, bin->flushed);
        size_t most_parked = min_size(share_in_blocks(size_class), MOST_PARKED);
        if (capacity > 0 && !central_park(shard, size_class, &chain, count, most_parked))
            bin->is_scattered = central_put(size_class, &chain, count) > count / 2;
        bin->flushed = (uint32_t)min_size(bin->flushed + count, MOST_ROOM);
        bin->fetched = 0;
        capacity =
            grown_capacity(cache, size_class, min_size(bin->flushed / 4, full_batch(size_class)));
    }
    set_stack(cache, size_class, chain, capacity);
    return chain.count < capacity;
}

struct span *cache_take_span(struct cache *cache, size_t align, size_t bytes)
{
    struct span *span = span_cache_take(&cache->spans, align, bytes);
    if (span)
        return span;
    size_t share = SNUG_PEEK(cache_totals->share);
    size_t gained = span_cache_grow(&cache->spans, bytes, share);
    if (gained == 0)
        note_refusal(cache);
    add_capacity(cache, gained);
    return nullptr;
}

static size_t kept_capacity(const struct cache *cache, size_t size_class, size_t bytes)
{
    const struct bin *bin = &cache->bins[size_class];
    return bin->is_idle ? 0 : min_size(size_class_blocks_in(size_class, bytes), bin->capacity);
}

bool cache_exceeds(const struct cache *cache, size_t bytes)
{
    FOR_EACH_USED_CLASS (size_class, cache)
        if (kept_capacity(cache, size_class, bytes) < cache->bins[size_class].capacity)
            return true;
    return span_cache_exceeds(&cache->spans, bytes);
}

/* Any call changes the gauge, or else clears what was seen of it. */
void cache_find_idle(struct cache *cache)
{
    FOR_EACH_USED_CLASS (size_class, cache) {
        struct bin *bin = &cache->bins[size_class];
        uint32_t gauge = SNUG_PEEK(cache->stacks.gauge[size_class]);
        bin->is_idle = gauge + 1 == bin->seen_gauge;
        bin->seen_gauge = gauge + 1;
    }
    span_cache_find_idle(&cache->spans);
}

bool cache_shrink(struct cache *cache, size_t bytes, size_t *quota)
{
    add_capacity(cache, 0 - span_cache_shrink(&cache->spans, bytes));
    FOR_EACH_USED_CLASS (size_class, cache) {
        struct bin *bin = &cache->bins[size_class];
        size_t capacity = kept_capacity(cache, size_class, bytes);
        if (capacity == bin->capacity && capacity > 0)
            continue;
        uint32_t former_capacity = bin->capacity;
        struct chain chain = stack_of(cache, size_class);
        while (chain.count > capacity && *quota > 0) {
            size_t count = min_size(chain.count - capacity, LARGEST_BATCH);
            central_put(size_class, &chain, count);
            *quota = excess(*quota, count);
        }
        set_stack(cache, size_class, chain, max_size(capacity, chain.count));
        if (chain.count > capacity)
            return false;
        if (capacity == 0) {
            *bin =
                (struct bin){.former_capacity = former_capacity, .is_scattered = bin->is_scattered};
            cache->in_use[size_class / WORD_BITS] &= ~bitmap_bit(size_class);
        }
    }
    return true;
}
