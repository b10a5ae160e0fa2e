/* Changing the size of a live block. `size_class` is misuse_checked_class(block). */
#ifndef SNUG_RESIZE_H
#define SNUG_RESIZE_H

#include <stdbool.h>
#include <stddef.h>

bool resize_in_place(size_t size_class, void *block, size_t size);

/* The block at its new size and alignment, moved if need be. NULL, and no change, on failure. */
__attribute__((nonnull)) void *resize_or_move(size_t size_class, void *block, size_t align,
                                              size_t size);

#endif
