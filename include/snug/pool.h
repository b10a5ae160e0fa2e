/* Pools: slots of one size at any alignment, with no header. One thread at a time.
 *
 * Slots lie their size rounded up to the alignment apart, or a pointer's size if that is more, and
 * stay mapped until the pool is destroyed. A call that fails returns NULL or false, sets errno in
 * hosted builds (EINVAL for an alignment that is not a power of two, otherwise ENOMEM) and leaves
 * the pool usable. */
#ifndef SNUG_POOL_H
#define SNUG_POOL_H

#include <snug/align.h>
#include <snug/api.h>

/* The most that a pool takes from a buffer at any address, beside its slots and their alignment. */
#define SNUG_POOL_OVERHEAD (16 * sizeof(void *))

/* The distance between slots, and a buffer size that holds `count` of them at any address. */
#define SNUG_POOL_STRIDE(align, size)                                                              \
    SNUG_ALIGN_UP((size_t)(align),                                                                 \
                  (size_t)(size) > sizeof(void *) ? (size_t)(size) : sizeof(void *))
#define SNUG_POOL_BUFFER_SIZE(align, size, count)                                                  \
    (SNUG_POOL_OVERHEAD + ((align) - 1) + SNUG_POOL_STRIDE(align, size) * (count))

SNUG_BEGIN_DECLS

typedef struct snug_pool snug_pool;

/* In slots. A field left 0 takes its default. */
typedef struct snug_pool_options {
    size_t limit;   /* none; the most that can be live at once */
    size_t reserve; /* none; taken from the heap at creation, as by snug_pool_reserve */
} snug_pool_options;

typedef struct snug_pool_stats {
    size_t slot_bytes;  /* the distance between slots */
    size_t live_slots;  /* that the program holds */
    size_t total_slots; /* live, or ready without growing */
    size_t
        held_bytes; /* taken from the heap with all records and not trimmed, or the buffer's size */
} snug_pool_stats;

/* A pool that grows on snug's heap; `options` may be NULL. Not in freestanding builds. */
SNUG_API snug_pool *snug_pool_create(size_t align, size_t size, const snug_pool_options *options);

/* A pool that lives in `buffer`, at any address, and never leaves it. NULL if no slot fits. */
SNUG_API snug_pool *snug_pool_create_in(void *buffer, size_t bytes, size_t align, size_t size);

/* Frees every slot and the pool, or hands its buffer back. NULL is ignored. */
SNUG_API void snug_pool_destroy(snug_pool *pool);

/* Frees every slot, and keeps the memory. */
SNUG_API void snug_pool_reset(snug_pool *pool);

/* Grows the pool to at least `slots` in all, so that so many can be live with no call to the heap.
 */
SNUG_API bool snug_pool_reserve(snug_pool *pool, size_t slots);

/* Gives the system every page that holds only free slots, and returns how many bytes that adds. The
 * slots stay the pool's. Does nothing in a buffer, and is not in freestanding builds. */
SNUG_API size_t snug_pool_trim(snug_pool *pool);

/* Whether one of the pool's slots, live or free, starts at `address`. */
SNUG_API bool snug_pool_owns(const snug_pool *pool, const void *address);

/* Counts the freed slots one by one, so that no other call pays for a counter. */
SNUG_API snug_pool_stats snug_pool_get_stats(const snug_pool *pool);

/* A zeroed slot. */
SNUG_API void *snug_pool_calloc(snug_pool *pool);

/* Private, but compiled into programs and so part of the ABI: the start of every pool, the start
 * of every freed slot, and what the inline calls fall back on. Under Valgrind or AddressSanitizer
 * the window is empty, which sends every call to the library. */
struct __attribute__((__packed__, __may_alias__)) snug_pool_link {
    struct snug_pool_link *next;
};
struct snug_pool_window {
    struct snug_pool_link *freed; /* newest first */
    uintptr_t low, span;          /* every slot is in this range, and NULL is not */
    char *next, *end;             /* slots not handed out since the last reset */
    size_t stride;
};
SNUG_API void *snug_pool_alloc_slow(snug_pool *pool);
SNUG_API void snug_pool_free_slow(snug_pool *pool, void *slot);

SNUG_END_DECLS

/* An uninitialised slot. */
static inline void *snug_pool_alloc(snug_pool *pool)
{
    struct snug_pool_window *window = (struct snug_pool_window *)(void *)pool;
    struct snug_pool_link *freed = window->freed;
    if (SNUG_LIKELY(freed)) {
        window->freed = freed->next;
        return freed;
    }
    char *fresh = window->next;
    if (SNUG_UNLIKELY(fresh == window->end))
        return snug_pool_alloc_slow(pool);
    window->next = fresh + window->stride;
    return fresh;
}

/* NULL is ignored. Freeing one slot twice running, or an address below or above all the pool's
 * slots, stops the program. Other bad frees are caught only under Valgrind or AddressSanitizer. */
static inline void snug_pool_free(snug_pool *pool, void *slot)
{
    struct snug_pool_window *window = (struct snug_pool_window *)(void *)pool;
    struct snug_pool_link *link = (struct snug_pool_link *)slot, *freed = window->freed;
    if (SNUG_UNLIKELY((uintptr_t)slot - window->low >= window->span || link == freed)) {
        snug_pool_free_slow(pool, slot);
        return;
    }
    if (!link)
        __builtin_unreachable(); /* for static analysers: NULL is out of range */
    link->next = freed;
    window->freed = link;
}

/* A growing pool of T, at T's own alignment. */
#define SNUG_POOL_CREATE(T, options) snug_pool_create(SNUG_ALIGNOF(T), sizeof(T), options)

#endif
