#include "profile/map.h"

#include "platform/os.h"

#include <snug/align.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

static uint64_t *entry_at(const struct profile_map *map, size_t slot)
{
    return (uint64_t *)(map->entries + (slot & (map->capacity - 1)) * map->entry_bytes);
}

static size_t first_slot(uint64_t key)
{
    return (size_t)profile_hash(0, key);
}

/* The entry with that key, or the empty one in which it belongs. */
static uint64_t *probe(const struct profile_map *map, uint64_t key)
{
    size_t slot = first_slot(key);
    while (*entry_at(map, slot) != key && *entry_at(map, slot) != 0)
        slot++;
    return entry_at(map, slot);
}

void *profile_map_find(const struct profile_map *map, uint64_t key)
{
    uint64_t *entry = map->count ? probe(map, key) : nullptr;
    return entry && *entry ? entry : nullptr;
}

static bool grow(struct profile_map *map)
{
    struct profile_map grown = {map->entry_bytes, 0, 2 * map->capacity, nullptr};
    if (grown.capacity == 0)
        grown.capacity = FIRST_CAPACITY;
    if (grown.capacity > PTRDIFF_MAX / grown.entry_bytes ||
        !(grown.entries = os_map(0, profile_map_bytes(&grown))))
        return false;
    for (void *entry = nullptr; (entry = profile_map_next(map, entry));)
        profile_map_add(&grown, entry);
    profile_map_clear(map);
    *map = grown;
    return true;
}

void *profile_map_add(struct profile_map *map, const void *entry)
{
    if (map->count >= map->capacity / 4 * 3 && !grow(map))
        return nullptr;
    map->count++;
    return memcpy(probe(map, *(const uint64_t *)entry), entry, map->entry_bytes);
}

/* Later entries of the run move up, so that a search can stop at the first gap. */
void profile_map_remove(struct profile_map *map, void *entry)
{
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)((char *)entry - map->entries) / map->entry_bytes;
    for (size_t slot = gap + 1; *entry_at(map, slot) != 0; slot++) {
        if (((slot - first_slot(*entry_at(map, slot))) & mask) >= slot - gap) {
            memcpy(entry_at(map, gap), entry_at(map, slot), map->entry_bytes);
            gap = slot;
        }
    }
    *entry_at(map, gap) = 0;
    map->count--;
}

void *profile_map_next(const struct profile_map *map, void *entry)
{
    size_t offset = entry ? (size_t)((char *)entry - map->entries) + map->entry_bytes : 0;
    for (; offset < profile_map_bytes(map); offset += map->entry_bytes)
        if (*(const uint64_t *)(map->entries + offset) != 0)
            return map->entries + offset;
    return nullptr;
}

size_t profile_map_bytes(const struct profile_map *map)
{
    return map->capacity * map->entry_bytes;
}

void profile_map_clear(struct profile_map *map)
{
    if (map->entries)
        os_unmap(map->entries, SNUG_ALIGN_UP(os_page_size(), profile_map_bytes(map)));
    *map = (struct profile_map){.entry_bytes = map->entry_bytes};
}
