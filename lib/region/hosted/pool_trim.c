/* Giving back a pool's free pages. A pool keeps no count for a page, so a trim takes a census of
 * its free slots, wherever they wait, and sorts them into idle runs and a new list. */
#include "platform/os.h"
#include "region/host.h"
#include "region/hosted/heap_pool.h"

#include <sys/param.h>

constexpr size_t SLOTS_IN_WORD = sizeof(unsigned long) * 8;

struct census {
    struct heap_pool *pool;
    size_t *firsts;         /* for each chunk in the table, its first slot's number */
    unsigned long *is_free; /* a bit for each slot */
};

static void count_free(struct census *census, const void *first, size_t slots)
{
    const snug_pool *core = &census->pool->core;
    size_t index = chunk_table_find(&census->pool->chunks, first);
    const struct chunk *chunk = census->pool->chunks.entries[index].chunk;
    const char *base = chunk->base + core->gap;
    if (!pool_run_has(core, base, chunk->slots, first))
        host_abort("a pool's list of freed slots leads to an address that is no slot", first);

    size_t number =
        census->firsts[index] + (size_t)((const char *)first - base) / core->window.stride;
    for (size_t end = number + slots; number < end; number++) {
        unsigned long *word = &census->is_free[number / SLOTS_IN_WORD],
                      bit = 1UL << number % SLOTS_IN_WORD;
        if (*word & bit)
            host_abort("double free of a pool slot", first);
        *word |= bit;
    }
}

static void count_all_free(struct census *census)
{
    struct heap_pool *pool = census->pool;
    const snug_pool *core = &pool->core;
    const struct snug_pool_window *window = &core->window;
    for (size_t i = 0, number = 0; i < pool->chunks.count; i++) {
        census->firsts[i] = number;
        number += pool->chunks.entries[i].chunk->slots;
    }

    for (const struct snug_pool_link *slot = window->freed; slot; slot = slot->next)
        count_free(census, slot, 1);
    for (void *slot; watching(core->watch) && (slot = watch_take_slot(core->watch));)
        count_free(census, slot, 1);
    if (window->next != window->end)
        count_free(census, window->next, (size_t)(window->end - window->next) / window->stride);
    for (size_t i = pool->next_idle; i < pool->idle_count; i++)
        count_free(census, pool->idle[i].first, pool->idle[i].slots);
    for (const struct chunk *chunk = pool->unentered; chunk; chunk = chunk->next)
        count_free(census, chunk->base + core->gap, chunk->slots);
}

static bool is_free(const struct census *census, size_t number)
{
    return census->is_free[number / SLOTS_IN_WORD] >> number % SLOTS_IN_WORD & 1;
}

static size_t whole_pages_in(const char *start, size_t bytes)
{
    size_t page = os_page_size(), lead = snug_pointer_padding(page, start);
    return bytes > lead ? snug_align_down(page, bytes - lead) : 0;
}

static bool reserve_idle_run(struct heap_pool *pool)
{
    if ((pool->idle_count + 1) * sizeof *pool->idle <= pool->idle_bytes)
        return true;
    size_t bytes = snug_good_size(2 * (pool->idle_count + 1) * sizeof *pool->idle);
    struct idle_run *idle = snug_realloc(pool->idle, bytes);
    if (!idle)
        return false;
    pool->core.held += bytes - pool->idle_bytes;
    pool->idle = idle;
    pool->idle_bytes = bytes;
    return true;
}

static void list_slots(snug_pool *core, char *first, size_t slots)
{
    for (size_t i = slots; i-- > 0;) {
        struct snug_pool_link *slot = (void *)(first + i * core->window.stride);
        if (watching(core->watch)) {
            watch_queue_slot(core->watch, slot);
        } else {
            slot->next = core->window.freed;
            core->window.freed = slot;
        }
    }
}

static void place_run(struct heap_pool *pool, char *first, size_t slots)
{
    snug_pool *core = &pool->core;
    size_t bytes = whole_pages_in(first, slots * core->window.stride);
    if (bytes == 0 || !reserve_idle_run(pool)) {
        list_slots(core, first, slots);
        return;
    }
    if (!os_release(snug_pointer_align_up(os_page_size(), first), bytes))
        bytes = 0;
    pool->idle[pool->idle_count++] = (struct idle_run){first, slots, bytes};
    pool->released += bytes;
    core->held -= bytes;
    core->taken -= watching(core->watch) ? 0 : slots;
}

static void place_all_free(const struct census *census)
{
    struct heap_pool *pool = census->pool;
    snug_pool *core = &pool->core;
    heap_pool_forget_idle(pool);
    pool->unentered = nullptr;
    core->window.freed = nullptr;
    core->window.next = core->window.end;
    core->taken = watching(core->watch) ? core->taken : core->total;

    for (size_t i = 0; i < pool->chunks.count; i++) {
        const struct chunk *chunk = pool->chunks.entries[i].chunk;
        for (size_t slot = 0, end; slot < chunk->slots; slot = end + 1) {
            for (end = slot; end < chunk->slots && is_free(census, census->firsts[i] + end);)
                end++;
            place_run(pool, chunk->base + core->gap + slot * core->window.stride, end - slot);
        }
    }
}

/* What an earlier trim gave back and the pool has not yet handed out again. */
static size_t still_released(const struct heap_pool *pool)
{
    const struct snug_pool_window *window = &pool->core.window;
    const struct idle_run *run = pool->next_idle ? &pool->idle[pool->next_idle - 1] : nullptr;
    if (!run || window->end != run->first + run->slots * window->stride)
        return pool->released;
    size_t unused = whole_pages_in(window->next, (size_t)(window->end - window->next));
    return pool->released + MIN(run->released, unused);
}

size_t snug_pool_trim(snug_pool *core)
{
    if (!core->growth || core->total == 0)
        return 0;
    struct heap_pool *pool = heap_pool_of(core);
    size_t before = still_released(pool);
    struct census census = {
        .pool = pool,
        .firsts = snug_calloc(pool->chunks.count, sizeof *census.firsts),
        .is_free = snug_calloc(core->total / SLOTS_IN_WORD + 1, sizeof *census.is_free),
    };
    if (census.firsts && census.is_free) {
        count_all_free(&census);
        place_all_free(&census);
    }
    snug_free(census.firsts);
    snug_free(census.is_free);
    return pool->released - MIN(before, pool->released);
}
