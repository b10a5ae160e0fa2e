/* Tells live blocks from everything else, and names the fault. Call with no lock held. */
#ifndef SNUG_MISUSE_H
#define SNUG_MISUSE_H

#include "heap/records/size_class.h"

/* For a pointer at which no block starts. */
[[gnu::cold, noreturn]] void misuse_stop_at_non_block(const void *pointer);

/* For a sealed block. Returns if it is live after all: a program may hold any value there. */
[[gnu::cold]] void misuse_stop_if_free(size_t size_class, const void *block);

/* The class of a live block. Stops the program if `block` is anything else. */
static inline size_t misuse_checked_class(const void *block)
{
    size_t size_class = snug_class_at(block);
    if (size_class == NO_CLASS)
        misuse_stop_at_non_block(block);
    if (size_class != LONE_CLASS && snug_is_sealed(block))
        misuse_stop_if_free(size_class, block);
    return size_class;
}

#endif
