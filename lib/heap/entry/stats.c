/* The calls of snug/heap.h that say where the heap's memory is. */
#include "heap/caches/threads.h"
#include "heap/entry/block.h"
#include "heap/entry/guarded.h"
#include "heap/entry/process.h"
#include "heap/pages/huge.h"

#include <snug/heap.h>
#include <string.h>

/* With every lock held. Adds the bytes in its slabs to `*in_slabs`. */
static snug_class_usage measure_class(size_t size_class, size_t *in_slabs)
{
    size_t size = size_class_bytes(size_class);
    size_t lent = 0;
    size_t cached = 0;
    size_t slab_bytes = 0;
    size_t empty_bytes = 0;
    for (size_t shard = 0; shard <= centrals->last_shard; shard++) {
        lent += central_of(shard, size_class)->lent;
        slab_bytes += central_of(shard, size_class)->slab_bytes;
        empty_bytes += central_of(shard, size_class)->empty_pages * PAGE;
        cached += central_of(shard, size_class)->parked_count;
    }
    for (const struct cache *cache = nullptr; lent > 0 && (cache = threads_next_cache(cache));)
        cached += cache_count(cache, size_class);
    cached = min_size(cached, lent);
    *in_slabs += slab_bytes;
    return (snug_class_usage){
        .block_size = size,
        .alignment = size_class_alignment(size_class),
        .live_bytes = (lent - cached) * size,
        .cached_bytes = cached * size + empty_bytes,
        .fragmented_bytes = slab_bytes - empty_bytes - lent * size,
    };
}

static snug_heap_usage measure_heap(size_t *thread_count)
{
    snug_heap_usage usage = {};
    size_t in_slabs = 0;
    process_start();
    process_lock_all();
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        snug_class_usage part = measure_class(size_class, &in_slabs);
        usage.live_bytes += part.live_bytes;
        usage.cached_bytes += part.cached_bytes;
        usage.fragmented_bytes += part.fragmented_bytes;
    }
    size_t in_caches = 0;
    for (const struct cache *cache = nullptr; (cache = threads_next_cache(cache));)
        in_caches += cache->spans.bytes;
    usage.cached_bytes += in_caches;
    size_t lone = pages_taken_bytes() - in_slabs - in_caches;
    size_t padding = min_size(SNUG_PEEK(snug_private_lone_padding), lone);
    usage.live_bytes += lone - padding;
    usage.fragmented_bytes += padding;
    size_t clean = pages_mapped_bytes() - pages_footprint();
    size_t torn = min_size(huge_torn_bytes(), clean);
    usage.kept_bytes = pages_free_bytes(PAGE_DIRTY) + torn;
    usage.released_bytes = clean - torn;
    usage.metadata_bytes =
        span_pool_bytes() + pagemap_bytes() + threads->count * threads->cache_bytes;
    usage.mapped_bytes = pages_mapped_bytes() + usage.metadata_bytes;
    *thread_count = threads->owned_count;
    process_unlock_all();

    if (settings->under_memcheck) {
        size_t gaps = excess(usage.live_bytes, guarded_live_bytes());
        usage.live_bytes -= gaps;
        usage.fragmented_bytes += gaps;
    }
    return usage;
}

/* The caller may have been built with a shorter or a longer struct. */
static void copy_out(void *to, size_t room, const void *from, size_t size)
{
    memset(to, 0, room);
    memcpy(to, from, min_size(room, size));
}

void snug_get_usage(snug_heap_usage *usage, size_t size)
{
    snug_heap_usage measured = measure_heap(&(size_t){});
    copy_out(usage, size, &measured, sizeof measured);
}

bool snug_get_class_usage(size_t index, snug_class_usage *usage, size_t size)
{
    process_start();
    size_t size_class = size_class_at_index(index);
    if (size_class == NO_CLASS)
        return false;
    process_lock_all();
    snug_class_usage measured = measure_class(size_class, &(size_t){});
    process_unlock_all();
    copy_out(usage, size, &measured, sizeof measured);
    return true;
}

snug_heap_stats snug_stats(void)
{
    size_t thread_count;
    snug_heap_usage usage = measure_heap(&thread_count);
    return (snug_heap_stats){
        .live_bytes = usage.live_bytes,
        .cached_bytes = usage.cached_bytes + usage.fragmented_bytes,
        .retained_bytes = usage.kept_bytes,
        .mapped_bytes = usage.mapped_bytes,
        .metadata_bytes = usage.metadata_bytes,
        .threads = thread_count,
    };
}
