/* The shapes of the records that one walk has finished. Without them, a record that is used twice
 * at each level of nesting would take exponential time. */
#ifndef SNUG_LAYOUT_KNOWN_H
#define SNUG_LAYOUT_KNOWN_H

#include "layout/field.h"

/* An open-addressed table, at most half full. All zero is an empty one. */
struct known {
    struct known_entry *entries;
    size_t capacity;
    size_t count;
};

const struct shape *snug_known_find(const struct known *known, const snug_type *record);

/* False if memory runs out. */
bool snug_known_add(struct known *known, const snug_type *record, const struct shape *shape);

void snug_known_clear(struct known *known);

#endif
