/* The owner of a cache sets `is_busy`, reads the gate, changes a stack only if that is open, and
 * clears `is_busy`, with no fence between. Another thread closes the gate, makes every thread pass
 * a barrier, and reads `is_busy`. A call that began before the barrier has then shown its flag, and
 * one that begins after it finds the gate closed. So if the flag is clear, the stacks stay still
 * until the owner reopens the gate, which it does under the cache's lock.
 *
 * Whoever next holds that lock with the stacks still meets the request, so a thread that is busy
 * does so itself. No lock is held across the barrier; rounds tell which closings it has covered. */
#include "heap/caches/drain.h"

#include "heap/caches/threads.h"

/* Under the threads' lock. */
PROCESS_WIDE size_t snug_private_drain_round;

/* A cache leaves the total as soon as it is asked, so one that cannot be reached does not use up
 * the others' budget. */
static void set_request(struct cache *cache, size_t bytes)
{
    if ((bytes == NO_REQUEST) != (cache->drain_to == NO_REQUEST))
        counter_add(&cache_totals->capacity_bytes,
                    bytes == NO_REQUEST ? cache->capacity_bytes : 0 - cache->capacity_bytes);
    cache->drain_to = bytes;
}

static bool meet_request(struct cache *cache, size_t *quota)
{
    if (cache->drain_to != NO_REQUEST && cache_shrink(cache, cache->drain_to, quota))
        set_request(cache, NO_REQUEST);
    return cache->drain_to == NO_REQUEST;
}

void drain_reopen(struct cache *cache)
{
    meet_request(cache, &(size_t){DRAIN_QUOTA});
    cache_set_gate(cache, 0);
}

static bool has_other_owner(const struct cache *cache)
{
    return cache->entry.is_owned && cache != threads_own_cache();
}

/* With the threads' lock held: releases `cache`, and locks the next that may hold blocks. Start
 * with NULL; ends with NULL. */
static struct cache *lock_next(struct cache *cache)
{
    if (cache)
        lock_release(&cache->lock);
    while ((cache = threads_next_cache(cache)) && SNUG_PEEK(cache->capacity_bytes) == 0)
        continue;
    if (cache)
        lock_acquire(&cache->lock);
    return cache;
}

/* Parked blocks may empty the slabs of a shard that has been passed, so it goes round twice. */
static bool retire_idle(size_t *quota)
{
    size_t count = central_count();
    for (size_t i = 0; i < count || (i < 2 * count && SNUG_PEEK(centrals->idle_bytes) > 0); i++) {
        if (*quota == 0)
            return false;
        *quota = excess(*quota, central_retire_idle(central_at(i % count), i % (LAST_CLASS + 1)));
    }
    return true;
}

enum drain_outcome drain_caches(enum drain_scope scope, size_t bytes, size_t quota)
{
    bool needs_barrier = false;
    lock_acquire(&threads->lock);
    size_t round = ++snug_private_drain_round;
    for (struct cache *cache = nullptr; (cache = lock_next(cache));) {
        if (scope == DRAIN_IDLE || (scope == DRAIN_OWN_IDLE && cache == threads_own_cache()))
            cache_find_idle(cache);
        if (scope != DRAIN_ASKED && cache_exceeds(cache, bytes))
            set_request(cache, min_size(cache->drain_to, bytes));
        if (cache->drain_to != NO_REQUEST && has_other_owner(cache)) {
            cache_set_gate(cache, cache->closed_in != 0 ? cache->closed_in : round);
            needs_barrier = true;
        }
    }
    lock_release(&threads->lock);

    bool has_barrier = needs_barrier && task_barrier();
    enum drain_outcome outcome = DRAIN_DONE;
    lock_acquire(&threads->lock);
    for (struct cache *cache = nullptr; (cache = lock_next(cache));) {
        bool is_shut = has_barrier && cache->closed_in != 0 && cache->closed_in <= round;
        bool is_still = !has_other_owner(cache) ||
                        (is_shut && !__atomic_load_n(&cache->stacks.is_busy, __ATOMIC_ACQUIRE));
        if (is_still && !meet_request(cache, &quota))
            outcome = DRAIN_OUT_OF_QUOTA;
        else if (cache->drain_to != NO_REQUEST && has_barrier && outcome == DRAIN_DONE)
            outcome = DRAIN_MET_BUSY_OWNER;
    }
    lock_release(&threads->lock);
    return retire_idle(&quota) ? outcome : DRAIN_OUT_OF_QUOTA;
}

size_t drain_cached_bytes(void)
{
    size_t bytes = SNUG_PEEK(centrals->idle_bytes);
    lock_acquire(&threads->lock);
    for (struct cache *cache = nullptr; (cache = lock_next(cache));) {
        bytes += cache->spans.bytes;
        FOR_EACH_USED_CLASS (size_class, cache)
            bytes += min_size(cache_count(cache, size_class) * size_class_bytes(size_class),
                              cache->drain_to);
    }
    lock_release(&threads->lock);
    return bytes;
}

bool drain_finds(size_t size_class, const void *block)
{
    bool is_found = false;
    lock_acquire(&threads->lock);
    for (struct cache *cache = nullptr; (cache = lock_next(cache));)
        is_found = is_found || cache_holds(cache, size_class, block);
    lock_release(&threads->lock);
    return is_found;
}
