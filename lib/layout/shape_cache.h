/* The shapes of the records that one walk has finished. Without them, a record that is used twice
 * at each level of nesting would take exponential time. */
#ifndef SNUG_LAYOUT_SHAPE_CACHE_H
#define SNUG_LAYOUT_SHAPE_CACHE_H

#include "layout/field.h"

/* An open-addressed table, at most half full. All zero is an empty one. */
struct shape_cache {
    struct shape_entry *entries;
    size_t capacity;
    size_t count;
};

const struct shape *snug_shape_cache_find(const struct shape_cache *cache, const snug_type *record);

/* False if memory runs out. */
bool snug_shape_cache_add(struct shape_cache *cache, const snug_type *record,
                          const struct shape *shape);

void snug_shape_cache_clear(struct shape_cache *cache);

#endif
