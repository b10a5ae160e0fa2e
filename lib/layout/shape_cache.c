#include "layout/shape_cache.h"

#include <stdlib.h>

struct shape_entry {
    const snug_type *record;
    struct shape shape;
};

static struct shape_entry *entry_for(const struct shape_cache *cache, const snug_type *record)
{
    size_t slot = (size_t)((uintptr_t)record * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; slot++) {
        struct shape_entry *entry = &cache->entries[slot & (cache->capacity - 1)];
        if (!entry->record || entry->record == record)
            return entry;
    }
}

const struct shape *snug_shape_cache_find(const struct shape_cache *cache, const snug_type *record)
{
    const struct shape_entry *entry = cache->count ? entry_for(cache, record) : nullptr;
    return entry && entry->record ? &entry->shape : nullptr;
}

static bool grow(struct shape_cache *cache)
{
    struct shape_cache grown = {.capacity = cache->capacity ? 4 * cache->capacity : 8,
                                .count = cache->count};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < cache->capacity; i++)
        if (cache->entries[i].record)
            *entry_for(&grown, cache->entries[i].record) = cache->entries[i];
    free(cache->entries);
    *cache = grown;
    return true;
}

bool snug_shape_cache_add(struct shape_cache *cache, const snug_type *record,
                          const struct shape *shape)
{
    if (2 * cache->count >= cache->capacity && !grow(cache))
        return false;
    *entry_for(cache, record) = (struct shape_entry){record, *shape};
    cache->count++;
    return true;
}

void snug_shape_cache_clear(struct shape_cache *cache)
{
    free(cache->entries);
    *cache = (struct shape_cache){};
}
