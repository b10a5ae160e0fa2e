/* A hash table that takes its memory from the kernel, since the heap cannot call itself. Each entry
 * starts with a uint64_t key, which is never 0. Entries move when one is added or removed. */
#ifndef SNUG_PROFILE_MAP_H
#define SNUG_PROFILE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct profile_map {
    size_t entry_bytes;
    size_t count;
    size_t capacity; /* 0 or a power of two */
    char *entries;
};

/* A hash of both, in which every bit depends on all of theirs. */
static inline uint64_t profile_hash(uint64_t seed, uint64_t value)
{
    value = (seed ^ value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return value ^ value >> 32;
}

void *profile_map_find(const struct profile_map *map, uint64_t key);

/* Copies an entry whose key is not there yet. NULL if memory has run out. */
void *profile_map_add(struct profile_map *map, const void *entry);

void profile_map_remove(struct profile_map *map, void *entry);

/* Start with NULL; ends with NULL. */
void *profile_map_next(const struct profile_map *map, void *entry);

size_t profile_map_bytes(const struct profile_map *map);
void profile_map_clear(struct profile_map *map);

#endif
