/* A pool on the heap: a list of chunks that only grows, each holding one run of slots. */
#include "region/host.h"
#include "region/hosted/heap_pool.h"

#include <snug/heap.h>
#include <stdckdint.h>
#include <sys/param.h>

static bool extend(snug_pool *core, size_t slots)
{
    struct heap_pool *pool = heap_pool_of(core);
    size_t allowed = pool->limit - core->total, size;
    if (slots > allowed || ckd_mul(&size, slots, core->window.stride) ||
        ckd_add(&size, size, core->gap))
        return false;
    struct chunk *chunk = chunk_table_reserve(&pool->chunks, SIZE_MAX, &core->held)
                              ? chunk_create(core->watch, pool->align, size)
                              : nullptr;
    if (!chunk)
        return false;

    chunk->slots = MIN((chunk->size - core->gap) / core->window.stride, allowed);
    *(pool->newest ? &pool->newest->next : &pool->oldest) = chunk;
    pool->newest = chunk;
    if (!pool->unentered)
        pool->unentered = chunk;
    chunk_table_insert(&pool->chunks, chunk);
    core->held += chunk->held;
    pool_add_run(core, chunk->base + core->gap, chunk->slots);
    return true;
}

/* Doubles the pool, within the bounds on a chunk. Short of memory, settles for less. */
static bool grow(struct heap_pool *pool)
{
    snug_pool *core = &pool->core;
    size_t stride = core->window.stride;
    size_t size = MIN(MAX(core->total * stride, CHUNK_FIRST_SIZE), CHUNK_FULL_SIZE);
    for (size_t slots = MIN(MAX(size / stride, 1), pool->limit - core->total); slots; slots /= 2) {
        if (extend(core, slots))
            return true;
    }
    return false;
}

static bool advance(snug_pool *core)
{
    struct heap_pool *pool = heap_pool_of(core);
    if (pool->next_idle < pool->idle_count) {
        const struct idle_run *run = &pool->idle[pool->next_idle++];
        core->held += run->released;
        pool->released -= run->released;
        pool_enter_run(core, run->first, run->slots);
        return true;
    }
    if (!pool->unentered && !grow(pool))
        return false;
    struct chunk *chunk = pool->unentered;
    pool->unentered = chunk->next;
    pool_enter_run(core, chunk->base + core->gap, chunk->slots);
    return true;
}

static void restart(snug_pool *core)
{
    struct heap_pool *pool = heap_pool_of(core);
    pool->unentered = pool->oldest;
    heap_pool_forget_idle(pool);
}

static bool owns(const snug_pool *core, const void *address)
{
    const struct chunk_table *chunks = &heap_pool_of(core)->chunks;
    if (chunks->count == 0)
        return false;
    const struct chunk *chunk = chunks->entries[chunk_table_find(chunks, address)].chunk;
    return pool_run_has(core, chunk->base + core->gap, chunk->slots, address);
}

static void destroy(snug_pool *core)
{
    struct heap_pool *pool = heap_pool_of(core);
    heap_pool_forget_idle(pool);
    chunk_table_destroy(&pool->chunks, core->watch);
    if (watching(core->watch))
        watch_stop(core->watch);
    SNUG_DELETE(pool);
}

static const struct pool_growth on_heap = {advance, extend, restart, owns, destroy};

snug_pool *snug_pool_create(size_t align, size_t size, const snug_pool_options *options)
{
    size_t stride = pool_stride(align, size);
    struct heap_pool *pool = stride ? SNUG_NEW(struct heap_pool) : nullptr;
    if (!pool)
        return nullptr;

    struct watch *watch = watch_start_on_heap();
    size_t gap = watching(watch) ? MAX(align, WATCH_GAP) : 0;
    *pool = (struct heap_pool){
        .core = {.window = {.stride = stride + gap},
                 .size = size,
                 .gap = gap,
                 .held = snug_aligned_good_size(alignof(struct heap_pool), sizeof *pool),
                 .growth = &on_heap,
                 .watch = watch},
        .align = align,
        .limit = options && options->limit ? options->limit : SIZE_MAX,
    };
    if (options && !snug_pool_reserve(&pool->core, options->reserve)) {
        destroy(&pool->core);
        return nullptr;
    }
    return &pool->core;
}
