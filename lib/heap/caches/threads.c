#include "heap/caches/threads.h"

#include "heap/caches/capacity.h"
#include "heap/records/settings.h"
#include "platform/task.h"

enum { MOST_IDLE = 32, FIRST_SWEEP = 16 };

struct record {
    struct link link;
    struct task owner;
    struct cache cache;
};

struct threads snug_private_threads;
SNUG_THREAD_LOCAL struct snug_stacks *snug_private_stacks = &snug_private_threads.no_stacks;

/* The C library still frees after a thread's last key destructor, and must not get a new cache. */
PROCESS_WIDE SNUG_THREAD_LOCAL bool snug_private_thread_has_ended;

static size_t quietest_shard(void)
{
    size_t quietest = 0;
    for (size_t shard = 1; shard < SHARDS; shard++)
        if (threads->threads_in[shard] < threads->threads_in[quietest])
            quietest = shard;
    return quietest;
}

static void list_as_running(struct record *record)
{
    size_t shard = record->cache.shard = quietest_shard();
    if (shard > centrals->last_shard)
        centrals->last_shard = shard;
    threads->threads_in[shard]++;
    list_prepend(&threads->running, &record->link);
    budget->caches++;
}

static void unlist(struct record *record)
{
    threads->threads_in[record->cache.shard]--;
    list_remove(&threads->running, &record->link);
    budget->caches--;
}

static void retire(struct record *record)
{
    unlist(record);
    if (threads->idle_count >= MOST_IDLE && os_unmap(record, threads->record_bytes))
        return;
    list_prepend(&threads->idle, &record->link);
    threads->idle_count++;
}

static void end_thread(void *own_record)
{
    struct record *record = own_record;
    snug_private_thread_has_ended = true;
    snug_private_stacks = &threads->no_stacks;
    cache_reset(&record->cache);
    lock_acquire(&threads->lock);
    retire(record);
    lock_release(&threads->lock);
    threads->after_exit();
}

void threads_start(void (*after_exit)(void))
{
    threads->after_exit = after_exit;
    threads->record_bytes = SNUG_ALIGN_UP(settings->os_page, sizeof(struct record));
    threads->next_sweep = FIRST_SWEEP;
    threads->has_key = pthread_key_create(&threads->key, end_thread) == 0;
}

/* A thread whose first call comes after its last key destructor never runs end_thread. Looking
 * each time the count doubles keeps such caches to a constant share, at a constant cost each. */
static void sweep(void)
{
    struct record *next;
    for (struct record *record = list_first(&threads->running); record; record = next) {
        next = list_next(&record->link);
        if (task_has_ended(record->owner)) {
            cache_reset(&record->cache);
            retire(record);
        }
    }
    threads->next_sweep = max_size(2 * budget->caches, FIRST_SWEEP);
}

static struct record *take_idle(void)
{
    struct record *record = list_first(&threads->idle);
    if (record) {
        list_remove(&threads->idle, &record->link);
        threads->idle_count--;
    }
    return record;
}

static struct record *enlist(void)
{
    struct task self = task_self();
    lock_acquire(&threads->lock);
    if (budget->caches >= threads->next_sweep)
        sweep();
    struct record *record = take_idle();
    if (record || (record = os_map(threads->record_bytes))) {
        record->owner = self;
        list_as_running(record);
    }
    lock_release(&threads->lock);
    return record;
}

struct cache *threads_create_cache(void)
{
    struct record *record = settings->observed || snug_private_thread_has_ended ? NULL : enlist();
    if (!record)
        return NULL;
    /* In this order, since setting the key may allocate. If that fails, a sweep will do. */
    snug_private_stacks = &record->cache.stacks;
    if (threads->has_key)
        task_set_key(threads->key, record);
    return &record->cache;
}

void threads_trim(void)
{
    lock_acquire(&threads->lock);
    sweep();
    struct record *record;
    while ((record = take_idle())) {
        if (!os_unmap(record, threads->record_bytes)) {
            list_prepend(&threads->idle, &record->link);
            threads->idle_count++;
            break;
        }
    }
    lock_release(&threads->lock);
}

/* The other threads may have stopped halfway through a change, so their blocks are given up. */
void threads_forget_others(void)
{
    struct cache *own = threads_own_cache();
    budget->grown_bytes = own ? own->grown_bytes : 0;
    struct record *next;
    for (struct record *record = list_first(&threads->running); record; record = next) {
        next = list_next(&record->link);
        if (&record->cache == own)
            record->owner = task_self();
        else
            unlist(record);
    }
}

bool threads_hold(size_t size_class, const void *block)
{
    lock_acquire(&threads->lock);
    const struct record *record = list_first(&threads->running);
    while (record && !stack_holds(&record->cache, size_class, block))
        record = list_next(&record->link);
    lock_release(&threads->lock);
    return record;
}

size_t threads_cached_bytes(void)
{
    size_t bytes = 0;
    const struct record *record = list_first(&threads->running);
    for (; record; record = list_next(&record->link))
        bytes += cache_bytes(&record->cache);
    return bytes;
}
