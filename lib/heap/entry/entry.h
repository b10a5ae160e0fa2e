/* The heap's calls as every exported name uses them: the fast path inline, the rest out of line.
 * An `align` of 0 means that the caller named none. Failures set errno. */
#ifndef SNUG_ENTRY_H
#define SNUG_ENTRY_H

#include <snug/fast.h>

void *entry_allocate_slowly(size_t size, size_t align);
void *entry_aligned_alloc_slowly(size_t align, size_t size);
void entry_free_slowly(void *block);

void *entry_calloc(size_t count, size_t size, size_t align);
void *entry_realloc(void *block, size_t size, size_t align);
bool entry_resize(void *block, size_t size);
size_t entry_size(const void *block);
size_t entry_good_size(size_t size, size_t align);

/* Sets errno to EINVAL and returns NULL. */
__attribute__((cold)) void *entry_refuse_alignment(void);

SNUG_FAST void *entry_malloc(size_t size)
{
    void *block;
    return snug_try_allocate(1, size, &block) ? block : entry_allocate_slowly(size, 0);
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

/* SIZE_MAX, which no request can have, on overflow. */
static inline size_t entry_array_bytes(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

#endif
