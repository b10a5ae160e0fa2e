/* Room to grow, which an arena keeps after a block that realloc has moved by a small step. Blocks
 * have no header, so rooms are found by address, in a hash table that lies in the arena too. A
 * rewind takes the newest room first, so a room leaves by clearing its slot, and a table that was
 * outgrown is right again once the rooms that came after it have gone. */
#ifndef SNUG_ARENA_ROOM_H
#define SNUG_ARENA_ROOM_H

#include "arena_core.h"

struct room {
    struct cleanup cleanup;
    const void *block;
    size_t footprint; /* of the block and its room together */
};

/* At most half full, and probed linearly. */
struct room_table {
    size_t count;
    unsigned bits; /* of an index */
    struct room *slots[];
};

static inline struct room_table *arena_rooms(const snug_arena *arena)
{
    return arena->cleanups ? arena->cleanups->rooms : NULL;
}

/* The slot that holds the block's room, or that would. */
static inline struct room **room_slot(struct room_table *table, const void *block)
{
    enum { KEY_BITS = sizeof(size_t) * 8 };
    const size_t golden_ratio = (size_t)(UINT64_C(0x9e3779b97f4a7c15) >> (64 - KEY_BITS)) | 1;
    size_t key = (size_t)(uintptr_t)block / SNUG_ARENA_ALIGN * golden_ratio;
    size_t index = (key ^ key >> KEY_BITS / 2) * golden_ratio >> (KEY_BITS - table->bits);
    while (table->slots[index] && table->slots[index]->block != block)
        index = (index + 1) & (((size_t)1 << table->bits) - 1);
    return &table->slots[index];
}

#endif
