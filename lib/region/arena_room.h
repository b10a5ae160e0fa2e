/* Room to grow, which an arena keeps after a block that realloc has moved by a small step. Blocks
 * have no header, so rooms are found by address, in a digital search tree whose nodes they are. A
 * rewind takes the newest room first, and that is always a leaf. A hash table would have to grow,
 * and a rewind could undo that again and again. */
#ifndef SNUG_ARENA_ROOM_H
#define SNUG_ARENA_ROOM_H

#include "arena_core.h"

#define ROOM_DIGIT_BITS 2

struct room {
    struct cleanup cleanup;
    size_t footprint; /* of the block and its room together */
    const void *block;
    struct room *children[1 << ROOM_DIGIT_BITS];
};

/* The link that leads to the block's room, or that would. The key's digits choose the way. Every
 * block has a key of its own, so no way is longer than a key. */
static inline struct room **room_link(struct room **link, const void *block)
{
    enum { KEY_BITS = sizeof(size_t) * 8 };
    const size_t golden_ratio = (size_t)(UINT64_C(0x9e3779b97f4a7c15) >> (64 - KEY_BITS)) | 1;
    size_t key = (size_t)(uintptr_t)block / SNUG_ARENA_ALIGN * golden_ratio;
    for (; *link && (*link)->block != block; key <<= ROOM_DIGIT_BITS)
        link = &(*link)->children[key >> (KEY_BITS - ROOM_DIGIT_BITS)];
    return link;
}

#endif
