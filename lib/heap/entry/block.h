/* The slow paths: allocating and freeing one block of any size. Nothing here sets errno. */
#ifndef SNUG_BLOCK_H
#define SNUG_BLOCK_H

#include "heap/records/pagemap.h"
#include "heap/records/settings.h"
#include "heap/records/size_class.h"
#include "platform/lock.h"

/* From this size, calloc takes a lone block: only the page heap knows which pages are zero. */
constexpr size_t LEAST_LONE_ZEROED = 64 * KIB;

/* The offset of a request's last byte, once it is rounded to its alignment. */
static inline size_t block_last_byte(size_t align, size_t size)
{
    return excess(size, 1) | (align - 1) | (settings->min_align - 1);
}

/* The size of a fresh block with a byte at that offset, or 0 if there can be none. */
static inline size_t block_size_for(size_t align, size_t last_byte)
{
    if (last_byte < LARGEST_CLASS_BYTES)
        return size_class_bytes(size_class_of(align, last_byte));
    return (last_byte | (PAGE - 1)) < PTRDIFF_MAX ? (last_byte | (PAGE - 1)) + 1 : 0;
}

/* The same for a request. `align` is a power of two. The result is a multiple of it, and of the
 * minimum alignment. */
static inline size_t block_good_size(size_t align, size_t size)
{
    return block_size_for(align, block_last_byte(align, size));
}

/* `size_class` is snug_class_at(block). */
static inline size_t block_bytes(size_t size_class, const void *block)
{
    if (size_class != LONE_CLASS)
        return size_class_bytes(size_class);
    const struct span *span = pagemap_span((uintptr_t)block);
    return span->bytes - span->padding;
}

/* The padding of all lone blocks. */
PROCESS_WIDE extern size_t snug_private_lone_padding;

static inline void block_set_padding(struct span *span, size_t padding)
{
    if (padding != span->padding)
        counter_add(&snug_private_lone_padding, padding - span->padding);
    span->padding = padding;
}

/* `bytes` is the good size for `align`. NULL if memory has run out. */
void *block_allocate(size_t align, size_t bytes, bool zeroed);

/* As block_allocate, but a span by itself even if a class would do. `bytes` is whole pages. */
void *block_allocate_lone(size_t align, size_t bytes, bool zeroed);

/* The same only if there are resident pages for it, with `room` free bytes after them. */
void *block_allocate_resident(size_t align, size_t bytes, size_t room);

/* `size_class` is misuse_checked_class(block). */
void block_free(size_t size_class, void *block);

#endif
