/* Handing out a pool's runs of slots, of which a caller's buffer has just one. */
#include "buffer.h"
#include "host.h"
#include "pool_core.h"

_Static_assert(sizeof(snug_pool) + _Alignof(void *) - 1 <= SNUG_POOL_OVERHEAD,
               "SNUG_POOL_OVERHEAD must cover the record and its padding");

size_t pool_stride(size_t align, size_t size)
{
    if (!snug_is_power_of_two(align))
        (void)host_bad_argument();
    else if (size > PTRDIFF_MAX || SNUG_POOL_STRIDE(align, size) > PTRDIFF_MAX)
        (void)host_no_memory();
    else
        return SNUG_POOL_STRIDE(align, size);
    return 0;
}

void pool_add_run(snug_pool *pool, const char *first, size_t slots)
{
    pool->total += slots;
    if (watching(pool->watch))
        return;

    struct snug_pool_window *window = &pool->window;
    uintptr_t low = (uintptr_t)first, high = low + (slots - 1) * window->stride + 1;
    if (window->span > 0) {
        high = high > window->low + window->span ? high : window->low + window->span;
        low = low < window->low ? low : window->low;
    }
    window->low = low;
    window->span = high - low;
}

void pool_enter_run(snug_pool *pool, char *first, size_t slots)
{
    if (!watching(pool->watch)) {
        pool->window.next = first;
        pool->window.end = first + slots * pool->window.stride;
        pool->taken += slots;
        return;
    }
    /* Odd slots first: a buffer has no gaps, so the even ones stand in for as long as they can. */
    for (size_t i = 1; i < slots; i += 2)
        watch_queue_slot(pool->watch, first + i * pool->window.stride);
    for (size_t i = 0; i < slots; i += 2)
        watch_queue_slot(pool->watch, first + i * pool->window.stride);
}

snug_pool *snug_pool_create_in(void *buffer, size_t bytes, size_t align, size_t size)
{
    size_t stride = pool_stride(align, size);
    if (stride == 0)
        return NULL;
    struct buffer_layout layout;
    if (!buffer_divide(buffer, bytes, sizeof(snug_pool), align, stride, &layout))
        return host_no_memory();

    struct watch *watch = watch_start_in_buffer(buffer, bytes);
    snug_pool *pool = layout.record;
    host_zero(pool, sizeof *pool);
    pool->window.stride = stride;
    pool->size = size;
    pool->held = bytes;
    pool->first = layout.base;
    pool->watch = watch;
    if (watching(watch))
        watch_add_buffer(watch, layout.base, layout.room);
    pool_add_run(pool, pool->first, layout.room / stride);
    pool_enter_run(pool, pool->first, pool->total);
    return pool;
}

void snug_pool_destroy(snug_pool *pool)
{
    if (pool && pool->growth)
        pool->growth->destroy(pool);
    else if (pool && watching(pool->watch))
        watch_stop(pool->watch);
}

void *snug_pool_alloc_slow(snug_pool *pool)
{
    void *slot = watching(pool->watch) ? watch_take_slot(pool->watch) : NULL;
    if (!slot)
        return pool->growth && pool->growth->advance(pool) ? snug_pool_alloc(pool)
                                                           : host_no_memory();
    /* A slot of size 0 gets one byte, by which the watch knows that it is live. */
    watch_allocated(pool->watch, slot, pool->size ? pool->size : 1);
    pool->taken++;
    return slot;
}

void snug_pool_free_slow(snug_pool *pool, void *slot)
{
    if (!slot)
        return;
    if (slot == pool->window.freed)
        host_abort("double free of a pool slot", slot);
    /* A live slot has at least its first byte in bounds. */
    if (!watching(pool->watch) || !snug_pool_owns(pool, slot) || watch_size(slot, 0, 1) == 0) {
        if (watching(pool->watch))
            watch_report_bad_free(slot);
        host_abort("free of an address that is not a live slot of this pool", slot);
    }
    watch_freed(pool->watch, slot, pool->window.stride - pool->gap);
    watch_queue_slot(pool->watch, slot);
    pool->taken--;
}

bool snug_pool_owns(const snug_pool *pool, const void *address)
{
    return pool->growth ? pool->growth->owns(pool, address)
                        : pool_run_has(pool, pool->first, pool->total, address);
}

void *snug_pool_calloc(snug_pool *pool)
{
    void *slot = snug_pool_alloc(pool);
    if (slot)
        host_zero(slot, pool->size);
    return slot;
}

void snug_pool_reset(snug_pool *pool)
{
    if (watching(pool->watch))
        watch_free_all_slots(pool->watch);
    pool->window.freed = NULL;
    pool->taken = 0;
    pool->window.next = pool->window.end;
    if (pool->growth)
        pool->growth->restart(pool);
    else
        pool_enter_run(pool, pool->first, pool->total);
}

bool snug_pool_reserve(snug_pool *pool, size_t slots)
{
    if (slots <= pool->total || (pool->growth && pool->growth->extend(pool, slots - pool->total)))
        return true;
    (void)host_no_memory();
    return false;
}

snug_pool_stats snug_pool_get_stats(const snug_pool *pool)
{
    const struct snug_pool_window *window = &pool->window;
    size_t live =
        pool->taken - (size_t)((uintptr_t)window->end - (uintptr_t)window->next) / window->stride;
    for (const struct snug_pool_link *slot = window->freed; slot; slot = slot->next) {
        /* A slot freed twice makes the list a loop. */
        if (live-- == 0)
            host_abort("double free of a pool slot", slot);
    }
    return (snug_pool_stats){window->stride - pool->gap, live, pool->total, pool->held};
}
