#include "heap/caches/span_cache.h"

static size_t length_of(size_t index)
{
    return (LARGEST_SHARED_BYTES / SPAN_BINS_PER_DOUBLING << index / SPAN_BINS_PER_DOUBLING) *
           (SPAN_BINS_PER_DOUBLING + index % SPAN_BINS_PER_DOUBLING);
}

/* NULL if the length has no bin. */
static struct span_bin *bin_for(struct span_cache *cache, size_t bytes)
{
    size_t index = (scale_step(bytes) - scale_step(LARGEST_SHARED_BYTES)) / 2;
    return index < SPAN_BINS && length_of(index) == bytes ? &cache->bins[index] : nullptr;
}

static struct span *pop(struct span_cache *cache, struct span_bin *bin)
{
    struct span *span = bin->top;
    SNUG_POKE(span->is_cached, false);
    bin->top = span->next_cached;
    bin->count--;
    cache->bytes -= span->bytes;
    return span;
}

struct span *span_cache_take(struct span_cache *cache, size_t align, size_t bytes)
{
    struct span_bin *bin = bin_for(cache, bytes);
    cache->was_used = true;
    cache->is_idle = false;
    return bin && bin->top && snug_is_aligned(align, span_start(bin->top)) ? pop(cache, bin)
                                                                           : nullptr;
}

bool span_cache_keep(struct span_cache *cache, struct span *span)
{
    struct span_bin *bin = bin_for(cache, span->bytes);
    if (!bin)
        return false;
    if (bin->count == bin->capacity) {
        bin->has_overflowed = true;
        return false;
    }
    SNUG_POKE(span->is_cached, true);
    span->next_cached = bin->top;
    bin->top = span;
    bin->count++;
    cache->bytes += span->bytes;
    return true;
}

size_t span_cache_grow(struct span_cache *cache, size_t bytes, size_t share)
{
    struct span_bin *bin = bin_for(cache, bytes);
    if (!bin || !bin->has_overflowed || bin->top || (bin->capacity + 1U) * bytes > share)
        return 0;
    bin->capacity++;
    cache->capacity += bytes;
    return bytes;
}

void span_cache_find_idle(struct span_cache *cache)
{
    cache->is_idle = !cache->was_used;
    cache->was_used = false;
}

static size_t kept_capacity(const struct span_cache *cache, size_t index, size_t bytes)
{
    return cache->is_idle ? 0 : min_size(bytes / length_of(index), cache->bins[index].capacity);
}

bool span_cache_exceeds(const struct span_cache *cache, size_t bytes)
{
    for (size_t index = 0; index < SPAN_BINS && cache->capacity > 0; index++)
        if (kept_capacity(cache, index, bytes) < cache->bins[index].capacity)
            return true;
    return false;
}

size_t span_cache_shrink(struct span_cache *cache, size_t bytes)
{
    size_t before = cache->capacity;
    for (size_t index = 0; index < SPAN_BINS && cache->capacity > 0; index++) {
        struct span_bin *bin = &cache->bins[index];
        size_t capacity = kept_capacity(cache, index, bytes);
        while (bin->count > capacity)
            pages_free(pop(cache, bin));
        cache->capacity -= (bin->capacity - capacity) * length_of(index);
        bin->capacity = (uint16_t)capacity;
    }
    return before - cache->capacity;
}
