/* Changing the size of a live block. `size_class` is misuse_checked_class(block). */
#ifndef SNUG_RESIZE_H
#define SNUG_RESIZE_H

#include <stddef.h>

/* A block stays if it loses under a third. The difference wraps when the block is to grow. */
static inline bool resize_can_stay(size_t old_bytes, size_t last_byte)
{
    return old_bytes - 1 - last_byte < old_bytes / 3;
}

/* A block that grows in small steps gets room for more of them, which keeps growth linear. */
static inline size_t resize_wanted(size_t old_bytes, size_t size)
{
    return size - old_bytes - 1 < old_bytes / 8 ? old_bytes + old_bytes / 3 : size;
}

bool resize_in_place(size_t size_class, void *block, size_t size);

/* The block at its new size and alignment, moved if need be. NULL, and no change, on failure. */
[[gnu::nonnull]] void *resize_or_move(size_t size_class, void *block, size_t align, size_t size);

#endif
