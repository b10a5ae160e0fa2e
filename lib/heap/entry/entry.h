/* The heap's calls as every exported name uses them: the fast path inline, the rest out of line.
 * An `align` of 0 means that the caller named none. Failures set errno. */
#ifndef SNUG_ENTRY_H
#define SNUG_ENTRY_H

#include "heap/entry/profiled.h"
#include "heap/entry/resize.h"
#include "heap/records/settings.h"
#include "heap/records/size_class.h"

/* An exported function that misses ends in a jump, so this is mostly the program's own call. */
#define ENTRY_CALLER __builtin_return_address(0)

void *entry_allocate_for(size_t size, size_t align, const void *caller);
void *entry_malloc_slowly(size_t size);
void *entry_aligned_alloc_slowly(size_t align, size_t size);
void entry_free_slowly(void *block);
void *entry_realloc_slowly(void *block, size_t size, size_t align);

/* Reallocates a live block of that class, which cannot stay as it is. */
void *entry_move(void *block, size_t size, size_t align, size_t size_class);

void *entry_calloc(size_t count, size_t size, size_t align);
bool entry_resize(void *block, size_t size);
size_t entry_size(const void *block);
size_t entry_good_size(size_t size, size_t align);

/* As SNUG_KEEP does. */
void entry_set_keep(size_t bytes);

/* Sets errno to EINVAL and returns NULL. */
[[gnu::cold]] void *entry_refuse_alignment(void);

/* In both, `align` is 0 or a power of two. The first is for a function that handles a miss: while
 * the heap is sampled, that is every call, and this is the rest of its fast path. */
SNUG_FAST void *entry_allocate_slowly(size_t size, size_t align)
{
    void *block;
    return profiled_try_small((struct request){size, align, ENTRY_CALLER}, &block)
               ? block
               : entry_allocate_for(size, align, ENTRY_CALLER);
}

SNUG_FAST void *entry_allocate(size_t size, size_t align)
{
    void *block;
    if (snug_try_allocate(align ? align : 1, size, &block))
        return block;
    return align ? entry_aligned_alloc_slowly(align, size) : entry_malloc_slowly(size);
}

SNUG_FAST void *entry_malloc(size_t size)
{
    return entry_allocate(size, 0);
}

SNUG_FAST void *entry_aligned_alloc(size_t align, size_t size)
{
    void *block;
    /* The shortest test for a power of two. It lets 0 through, which then misses. */
    if (SNUG_LIKELY((align & (align - 1)) == 0) && snug_try_allocate(align, size, &block))
        return block;
    return entry_aligned_alloc_slowly(align, size);
}

SNUG_FAST void entry_free(void *block)
{
    if (!snug_try_free(block))
        entry_free_slowly(block);
}

SNUG_FAST void *entry_realloc(void *block, size_t size, size_t align)
{
    if (!block)
        return entry_allocate(size, align);
    size_t size_class;
    size_t old_bytes;
    if (SNUG_UNLIKELY(!snug_look_up(block, &size_class) ||
                      (old_bytes = size_class_bytes(size_class)) == 0 || settings->observed ||
                      snug_is_sealed(block)))
        return entry_realloc_slowly(block, size, align);
    size_t low_bits = (align ? align - 1 : 0) | (settings->min_align - 1);
    if (resize_can_stay(old_bytes, (size - 1) | low_bits) && size != 0 &&
        (!align || snug_pointer_is_aligned(align, block)))
        return block;
    return entry_move(block, size, align, size_class);
}

#endif
