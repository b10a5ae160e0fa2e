/* Lets a call skip the functions that it is defined by, and go straight to the heap. */
#ifndef SNUG_SHORTCUT_H
#define SNUG_SHORTCUT_H

#include "heap/entry/entry.h"
#include "malloc/binding.h"
#include "malloc/libc.h"

/* All zero, and so closed, until a constructor has seen that none of those functions is replaced.
 * The fast paths test a size and an address anyway, so testing them against these costs nothing. */
struct shortcut {
    size_t sizes;        /* how many, from 1, take it */
    uintptr_t addresses; /* how many, from 0 */
};

#define SHORTCUT_LAST_ADDRESS (((uint64_t)SNUG_LEAVES << SNUG_LEAF_BITS) - 1)
#define SHORTCUT_OPEN ((struct shortcut){SNUG_LARGEST_CLASS, SHORTCUT_LAST_ADDRESS})

/* Past malloc, aligned_alloc and free. */
[[gnu::visibility("hidden")]] extern struct shortcut malloc_shortcut;

enum { MALLOC_SHORTCUT_PRIORITY = 102 };

/* Each of these two tells the compiler what it has shown, which drops the fast path's own test. */
SNUG_FAST bool shortcut_takes_request(const struct shortcut *shortcut, size_t align, size_t size)
{
    size_t last_byte = (size - 1) | (align - 1);
    if (SNUG_UNLIKELY(last_byte >= shortcut->sizes))
        return false;
    if (last_byte >= SNUG_LARGEST_CLASS)
        __builtin_unreachable();
    return true;
}

SNUG_FAST bool shortcut_takes_block(const struct shortcut *shortcut, const void *block)
{
    if (SNUG_UNLIKELY((uintptr_t)block >= shortcut->addresses))
        return false;
    if ((uintptr_t)block >> SNUG_LEAF_BITS >= SNUG_LEAVES)
        __builtin_unreachable();
    return true;
}

SNUG_FAST void free_as_bound(void *block)
{
    shortcut_takes_block(&malloc_shortcut, block) ? entry_free(block) : AS_BOUND(free)(block);
}

#endif
