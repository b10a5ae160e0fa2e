/* A cache is a stack of free blocks per class. Its thread pops and pushes without a lock. All else
 * is under the cache's lock, and is done by that thread or by one that drain.c has let in.
 *
 * A stack grows by what it turns out to want again, up to a share that is the same for all. */
#ifndef SNUG_CACHE_H
#define SNUG_CACHE_H

#include "heap/caches/span_cache.h"
#include "heap/slabs/central.h"
#include "platform/task.h"
#include "profile/sampler.h"

constexpr size_t NO_REQUEST = SIZE_MAX;

struct bin {
    uint32_t capacity;        /* the stack's blocks and its room together */
    uint32_t former_capacity; /* before it was drained; the next miss takes that up again */
    uint32_t flushed;         /* blocks handed back since the last miss; saturates */
    uint32_t seen_gauge;      /* plus 1, when cache_find_idle last looked; 0 after a slow call */
    uint16_t fetched;         /* blocks fetched since the last overflow; saturates */
    uint8_t timeouts;         /* of the gauge's timer, which runs twice as long after each */
    bool is_idle;
    bool is_scattered; /* the blocks last handed back were mostly from different slabs */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the lock starts a line of its own */
struct cache {
    struct snug_stacks stacks; /* first, so that its address is the cache's */

    alignas(SNUG_CACHE_LINE) struct lock lock;
    size_t capacity_bytes; /* of all its stacks and spans; may be read without the lock */
    size_t refusals;       /* to let a stack grow past the share */
    size_t in_use[BITMAP_WORDS(LAST_CLASS + 1)]; /* the bins used since they were last drained */

    /* drain.c's. */
    size_t drain_to;  /* the bytes that each stack is asked to keep, or NO_REQUEST */
    size_t closed_in; /* the round in which the gate was closed, while it is */

    /* threads.c's, under the threads' lock. */
    struct cache_entry {
        struct link link;
        struct cache *next_unowned;
        struct task owner;
        size_t shard; /* the owner may read it without the lock */
        bool is_owned;
    } entry;

    struct span_cache spans;
    struct bin bins[LAST_CLASS + 1];

    struct sampler sampler; /* only the owner's; last, since it is mostly never touched */
};

/* No lock covers these. */
struct cache_totals {
    size_t capacity_bytes; /* of all caches that have no request */
    size_t share;          /* the bytes that a stack may grow to; the policy lowers it */
};

PROCESS_WIDE extern struct cache_totals snug_private_cache_totals;
static struct cache_totals *const cache_totals = &snug_private_cache_totals;

constexpr size_t LARGEST_SHARE = 64 * MIB;

/* Closes the gate in that round, or with 0 opens it. */
static inline void cache_set_gate(struct cache *cache, size_t closed_in)
{
    cache->closed_in = closed_in;
    SNUG_POKE(cache->stacks.pop_floor, closed_in == 0 ? 0 : UINTPTR_MAX);
    SNUG_POKE(cache->stacks.push_cost, closed_in == 0 ? SNUG_GAUGE_ROOM + SNUG_GAUGE_TIMER : 1);
}

/* For an empty stack: fetches blocks as central_take does, returns one and keeps the rest. NULL if
 * it got none. */
void *cache_refill(struct cache *cache, size_t shard, size_t size_class, struct span *fresh);

/* Winds up a stack's timer, and makes room in it if it is full. False if it still has none. */
bool cache_make_room(struct cache *cache, size_t shard, size_t size_class);

/* As span_cache_take, within the share. */
struct span *cache_take_span(struct cache *cache, size_t align, size_t bytes);

/* Marks the stacks that have not been used since the last call. */
void cache_find_idle(struct cache *cache);

/* Whether cache_shrink has anything to do. */
bool cache_exceeds(const struct cache *cache, size_t bytes);

/* Empties the idle stacks, and shrinks the others to `bytes`. It hands back up to `*quota` blocks,
 * lowers that by as many, and returns false if that was too few. */
bool cache_shrink(struct cache *cache, size_t bytes, size_t *quota);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define FOR_EACH_USED_CLASS(size_class, cache)                                                     \
    for (size_t size_class = NO_CLASS;                                                             \
         (size_class = bitmap_first((cache)->in_use, size_class + 1, LONE_CLASS, true)) <          \
         LONE_CLASS;)
/* NOLINTEND(bugprone-macro-parentheses) */

/* While the cache's thread runs, these give a recent answer. */
size_t cache_count(const struct cache *cache, size_t size_class);
bool cache_holds(const struct cache *cache, size_t size_class, const void *block);

#endif
