/* The spans of the lone blocks that one thread has freed, by length. Where blocks stay sparse, the
 * page lock would cost more than the program's own work, and each new place more pages.
 * All calls are under the lock of the cache that holds it. */
#ifndef SNUG_SPAN_CACHE_H
#define SNUG_SPAN_CACHE_H

#include "heap/slabs/slab.h"

enum { SPAN_BINS_PER_DOUBLING = 8, SPAN_BINS = 9 * SPAN_BINS_PER_DOUBLING };

struct span_cache {
    size_t bytes;    /* in its spans */
    size_t capacity; /* in bytes, of all its bins */
    bool was_used;   /* since span_cache_find_idle last looked */
    bool is_idle;
    struct span_bin {
        struct span *top;
        uint16_t count;
        uint16_t capacity;
        bool has_overflowed; /* ever */
    } bins[SPAN_BINS];
};

/* Rounds a length up to the scale of those that are cached, which starts at LARGEST_SHARED_BYTES.
 */
static inline size_t span_cache_length(size_t bytes)
{
    return SNUG_ALIGN_UP(((size_t)1 << highest_bit(bytes)) / SPAN_BINS_PER_DOUBLING, bytes);
}

/* A taken span of exactly `bytes`, or NULL. */
struct span *span_cache_take(struct span_cache *cache, size_t align, size_t bytes);

/* False if there is no room for a taken span. */
bool span_cache_keep(struct span_cache *cache, struct span *span);

/* After a miss: a bin that has turned a span away gains room for one more, up to `share` bytes.
 * Returns the capacity gained. */
size_t span_cache_grow(struct span_cache *cache, size_t bytes, size_t share);

/* As cache.h's calls of the same names. The last returns the capacity lost. */
void span_cache_find_idle(struct span_cache *cache);
bool span_cache_exceeds(const struct span_cache *cache, size_t bytes);
size_t span_cache_shrink(struct span_cache *cache, size_t bytes);

#endif
