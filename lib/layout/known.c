#include "layout/known.h"

#include <stdlib.h>

struct known_entry {
    const snug_type *record;
    struct shape shape;
};

static struct known_entry *entry_for(const struct known *known, const snug_type *record)
{
    size_t slot = (size_t)((uintptr_t)record * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; slot++) {
        struct known_entry *entry = &known->entries[slot & (known->capacity - 1)];
        if (!entry->record || entry->record == record)
            return entry;
    }
}

const struct shape *snug_known_find(const struct known *known, const snug_type *record)
{
    const struct known_entry *entry = known->count ? entry_for(known, record) : NULL;
    return entry && entry->record ? &entry->shape : NULL;
}

static bool grow(struct known *known)
{
    struct known grown = {.capacity = known->capacity ? 4 * known->capacity : 8,
                          .count = known->count};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < known->capacity; i++)
        if (known->entries[i].record)
            *entry_for(&grown, known->entries[i].record) = known->entries[i];
    free(known->entries);
    *known = grown;
    return true;
}

bool snug_known_add(struct known *known, const snug_type *record, const struct shape *shape)
{
    if (2 * known->count >= known->capacity && !grow(known))
        return false;
    *entry_for(known, record) = (struct known_entry){record, *shape};
    known->count++;
    return true;
}

void snug_known_clear(struct known *known)
{
    free(known->entries);
    *known = (struct known){0};
}
