#include "heap/caches/threads.h"

#include "heap/records/settings.h"

enum { FIRST_SWEEP = 16, TASKS_PER_LOOK = 64 };

struct threads snug_private_threads;
struct snug_stacks snug_private_no_stacks = {.push_cost = 1};
SNUG_THREAD_LOCAL struct snug_stacks *snug_private_stacks = &snug_private_no_stacks;

/* The C library still frees after a thread's last key destructor, and must not get a new cache. */
PROCESS_WIDE SNUG_THREAD_LOCAL bool snug_private_thread_has_ended;

static size_t quietest_shard(void)
{
    size_t quietest = 0;
    for (size_t shard = 1; shard < min_size(SNUG_PEEK(threads->processors), SHARDS); shard++)
        if (threads->threads_in[shard] < threads->threads_in[quietest])
            quietest = shard;
    return quietest;
}

/* With the lock held, which fork relies on to know every lock that may be taken. */
static void open_shard(size_t shard)
{
    if (shard > centrals->last_shard)
        centrals->last_shard = shard;
}

static void assign(struct cache *cache, struct task owner)
{
    size_t shard = cache->entry.shard = quietest_shard();
    open_shard(shard);
    threads->threads_in[shard]++;
    SNUG_POKE(threads->owned_count, threads->owned_count + 1);
    cache->entry.owner = owner;
    cache->entry.is_owned = true;
}

static void list_as_unowned(struct cache *cache)
{
    cache->entry.next_unowned = threads->unowned;
    threads->unowned = cache;
}

static void disown(struct cache *cache)
{
    threads->threads_in[cache->entry.shard]--;
    SNUG_POKE(threads->owned_count, threads->owned_count - 1);
    cache->entry.is_owned = false;
    list_as_unowned(cache);
}

static void add_cache(struct cache *cache)
{
    list_append(&threads->caches, &cache->entry.link);
    threads->count++;
}

static void remove_cache(struct cache *cache)
{
    list_remove(&threads->caches, &cache->entry.link);
    threads->count--;
}

/* The key's value cannot be trusted: if a thread sets it after its last destructor, glibc hands it
 * on to the next thread on that stack. */
static void end_thread([[maybe_unused]] void *value)
{
    struct cache *cache = threads_own_cache();
    snug_private_thread_has_ended = true;
    if (!cache)
        return;
    snug_private_stacks = &snug_private_no_stacks;
    lock_acquire(&threads->lock);
    disown(cache);
    lock_release(&threads->lock);
}

void threads_start(void)
{
    threads->cache_bytes = SNUG_ALIGN_UP(settings->os_page, sizeof(struct cache));
    threads->next_sweep = FIRST_SWEEP;
    threads->has_key = pthread_key_create(&threads->key, end_thread) == 0;
}

static void disown_task(struct task task)
{
    lock_acquire(&threads->lock);
    for (struct cache *cache = nullptr; (cache = threads_next_cache(cache));)
        if (cache->entry.is_owned && cache->entry.owner.thread == task.thread &&
            cache->entry.owner.process == task.process)
            disown(cache);
    lock_release(&threads->lock);
}

/* A thread whose first call comes after its last key destructor never runs end_thread. The kernel
 * is asked with no lock held, so each look takes a few caches from the list's front to its back. */
void threads_sweep(void)
{
    for (size_t seen = 0, count = 1; seen < count;) {
        struct task tasks[TASKS_PER_LOOK];
        size_t found = 0;
        lock_acquire(&threads->lock);
        for (count = threads->count; seen < count && found < TASKS_PER_LOOK; seen++) {
            struct cache *cache = threads_next_cache(nullptr);
            remove_cache(cache);
            add_cache(cache);
            if (cache->entry.is_owned && cache != threads_own_cache())
                tasks[found++] = cache->entry.owner;
        }
        lock_release(&threads->lock);
        while (found-- > 0)
            if (task_has_ended(tasks[found]))
                disown_task(tasks[found]);
    }
}

static struct cache *map_cache(void)
{
    struct cache *cache = os_map(0, threads->cache_bytes);
    if (cache) {
        cache_set_gate(cache, 0);
        cache->stacks.small_counted_sizes = settings->small_counted_sizes;
        cache->drain_to = NO_REQUEST;
    }
    return cache;
}

/* Sweeping each time the count doubles keeps dead threads to a constant share, at a constant cost
 * each. */
static struct cache *enlist(void)
{
    struct task self = task_self();
    if (SNUG_PEEK(threads->owned_count) > 0 && SNUG_PEEK(threads->processors) == 0)
        SNUG_POKE(threads->processors, task_processor_count());
    if (SNUG_PEEK(threads->owned_count) >= SNUG_PEEK(threads->next_sweep)) {
        threads_sweep();
        SNUG_POKE(threads->next_sweep, max_size(2 * SNUG_PEEK(threads->owned_count), FIRST_SWEEP));
    }
    lock_acquire(&threads->lock);
    struct cache *cache = threads->unowned;
    if (cache) {
        threads->unowned = cache->entry.next_unowned;
    } else {
        lock_release(&threads->lock);
        if (!(cache = map_cache()))
            return nullptr;
        lock_acquire(&threads->lock);
        add_cache(cache);
    }
    assign(cache, self);
    lock_release(&threads->lock);
    return cache;
}

struct cache *threads_create_cache(void)
{
    struct cache *cache = settings->observed || snug_private_thread_has_ended ? nullptr : enlist();
    if (!cache)
        return nullptr;
    /* In this order, since setting the key may allocate. If that fails, a sweep will do. */
    snug_private_stacks = &cache->stacks;
    if (threads->has_key)
        task_set_key(threads->key, cache);
    return cache;
}

size_t threads_shard(const struct cache *cache)
{
    if (SNUG_PEEK(threads->owned_count) <= max_size(SNUG_PEEK(threads->processors), 1))
        return cache->entry.shard;
    int processor = task_processor();
    size_t shard = processor < 0 ? cache->entry.shard : (size_t)processor % SHARDS;
    if (shard > centrals->last_shard) {
        lock_acquire(&threads->lock);
        open_shard(shard);
        lock_release(&threads->lock);
    }
    return shard;
}

void threads_unmap_empty(void)
{
    struct cache *empty = nullptr;
    lock_acquire(&threads->lock);
    for (struct cache **place = &threads->unowned, *cache; (cache = *place);) {
        if (SNUG_PEEK(cache->capacity_bytes) > 0) {
            place = &cache->entry.next_unowned;
            continue;
        }
        *place = cache->entry.next_unowned;
        remove_cache(cache);
        cache->entry.next_unowned = empty;
        empty = cache;
    }
    lock_release(&threads->lock);

    for (struct cache *cache; (cache = empty);) {
        empty = cache->entry.next_unowned;
        if (os_unmap(cache, threads->cache_bytes))
            continue;
        lock_acquire(&threads->lock);
        add_cache(cache);
        list_as_unowned(cache);
        lock_release(&threads->lock);
    }
}

/* A thread that was busy may have stopped halfway through a change, so its blocks are given up. */
void threads_forget_others(void)
{
    struct cache *next;
    for (struct cache *cache = threads_next_cache(nullptr); cache; cache = next) {
        next = threads_next_cache(cache);
        if (cache == threads_own_cache()) {
            cache->entry.owner = task_self();
        } else if (cache->entry.is_owned) {
            disown(cache);
            if (!cache->stacks.is_busy)
                continue;
            threads->unowned = cache->entry.next_unowned;
            remove_cache(cache);
            if (cache->drain_to == NO_REQUEST)
                cache_totals->capacity_bytes -= cache->capacity_bytes;
        }
    }
}
