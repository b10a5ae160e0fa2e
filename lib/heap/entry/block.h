/* The slow paths: allocating and freeing one block of any size. Nothing here sets errno. */
#ifndef SNUG_BLOCK_H
#define SNUG_BLOCK_H

#include "heap/records/pagemap.h"
#include "heap/records/settings.h"
#include "heap/records/size_class.h"

/* Larger classes are whole pages with a slab per block, so their blocks can become lone ones. */
#define LARGEST_SHARED_BYTES (64 * KIB)

/* The offset of a request's last byte, once it is rounded to its alignment. */
static inline size_t block_last_byte(size_t align, size_t size)
{
    return excess(size, 1) | (align - 1) | (settings->min_align - 1);
}

/* The size of a fresh block for this request, or 0 if there can be none. `align` is a power of
 * two. The result is a multiple of it, and of the minimum alignment. */
static inline size_t block_good_size(size_t align, size_t size)
{
    size_t last_byte = block_last_byte(align, size);
    if (last_byte < LARGEST_CLASS_BYTES)
        return size_class_bytes(size_class_of(last_byte));
    return (last_byte | (PAGE - 1)) < PTRDIFF_MAX ? (last_byte | (PAGE - 1)) + 1 : 0;
}

/* `size_class` is snug_class_at(block). */
static inline size_t block_bytes(size_t size_class, const void *block)
{
    return size_class == LONE_CLASS ? (*pagemap_span((uintptr_t)block))->bytes
                                    : size_class_bytes(size_class);
}

/* `bytes` is the good size for `align`. NULL if memory has run out. */
void *block_allocate(size_t align, size_t bytes, bool zeroed);

/* As block_allocate, but a span by itself even if a class would do. */
void *block_allocate_lone(size_t align, size_t bytes, bool zeroed);

/* Makes a lone block of a taken span. */
void *block_from_span(struct span *span);

/* `size_class` is misuse_checked_class(block). */
void block_free(size_t size_class, void *block);

#endif
