#include "heap/policy/chores.h"

#include "heap/caches/threads.h"
#include "heap/pages/huge.h"
#include "heap/records/fault.h"

/* System calls or slabs. */
enum { STEPS_PER_CALL = 256 };

struct chores snug_private_chores;

void chores_order(unsigned set)
{
    __atomic_fetch_or(&chores->pending, set, __ATOMIC_RELAXED);
}

void chores_order_release(size_t bytes)
{
    SNUG_POKE(chores->bytes_to_release, max_size(bytes, SNUG_PEEK(chores->bytes_to_release)));
    SNUG_POKE(chores->release_below, UINTPTR_MAX);
    chores_order(RELEASE_PAGES);
}

void chores_drain(enum drain_scope scope, size_t stack_bytes)
{
    if (drain_caches(scope, stack_bytes, DRAIN_QUOTA) == DRAIN_OUT_OF_QUOTA)
        chores_order(DRAIN_CACHES);
}

static struct sweep sweep_pages(enum release_kind kind, uintptr_t below, size_t bytes)
{
    /* The kernel keeps other threads from mapping memory for the length of each call. */
    size_t most_at_once = max_size(BYTES_PER_CALL / 2, bytes / (STEPS_PER_CALL / 2));
    struct sweep sweep = {.kind = kind, .below = below};
    for (int step = 0; step < STEPS_PER_CALL && sweep.below > 0 && sweep.bytes < bytes; step++)
        release_next(&sweep, min_size(bytes - sweep.bytes, most_at_once));
    return sweep;
}

size_t chores_sweep(enum release_kind kind, uintptr_t below, size_t bytes)
{
    return sweep_pages(kind, below, bytes).bytes;
}

/* These two return true once they have finished. */

static bool compact_slabs(size_t *next, enum compaction which, size_t quota)
{
    while (*next < central_count() && central_compact(central_at(*next), which, &quota))
        ++*next;
    bool is_done = *next == central_count();
    *next = is_done ? 0 : *next;
    return is_done;
}

static bool release_ordered(void)
{
    size_t bytes = SNUG_PEEK(chores->bytes_to_release);
    struct sweep sweep = sweep_pages(RELEASE_DIRTY, SNUG_PEEK(chores->release_below),
                                     min_size(bytes, BYTES_PER_CALL));
    SNUG_POKE(chores->bytes_to_release, sweep.below > 0 ? excess(bytes, sweep.bytes) : 0);
    SNUG_POKE(chores->release_below, sweep.below);
    return sweep.bytes >= bytes || sweep.below == 0;
}

void chores_work(void)
{
    if (SNUG_PEEK(chores->pending) == 0 ||
        __atomic_exchange_n(&chores->is_working, true, __ATOMIC_ACQUIRE))
        return;
    unsigned pending = __atomic_exchange_n(&chores->pending, 0, __ATOMIC_RELAXED);
    if (pending & DRAIN_CACHES)
        chores_drain(DRAIN_ASKED, 0);
    unsigned compacting = pending & (COMPACT_SLABS | COMPACT_STILL_SLABS);
    enum compaction which = pending & COMPACT_SLABS ? COMPACT_SPARSE : COMPACT_STILL;
    if (compacting && !compact_slabs(&chores->next_central, which, STEPS_PER_CALL))
        chores_order(compacting);
    if ((pending & RELEASE_PAGES) && !release_ordered())
        chores_order(RELEASE_PAGES);
    if ((pending & SPLIT_HUGE_PAGES) && huge_split_one())
        chores_order(SPLIT_HUGE_PAGES);
    __atomic_store_n(&chores->is_working, false, __ATOMIC_RELEASE);
}

/* A thread that was preempted inside a call gets a few chances to finish it. */
size_t chores_trim(void)
{
    enum { TRIES = 4 };
    threads_sweep();
    enum drain_outcome outcome = drain_caches(DRAIN_ALL, 0, SIZE_MAX);
    for (int tries = 0; outcome != DRAIN_DONE && tries < TRIES; tries++) {
        task_yield();
        outcome = drain_caches(DRAIN_ASKED, 0, SIZE_MAX);
    }
    fault_stop_if_noted();
    threads_unmap_empty();
    compact_slabs(&(size_t){}, COMPACT_EVERY, SIZE_MAX);
    struct sweep sweep = {.kind = RELEASE_DIRTY, .below = UINTPTR_MAX};
    while (sweep.below > 0)
        release_next(&sweep, BYTES_PER_CALL);
    release_addresses(false);
    release_descriptors();
    while (huge_split_one())
        continue;
    return sweep.bytes;
}
