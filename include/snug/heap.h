/* The heap: thread-safe allocation in which alignment costs only its rounding.
 *
 * Every block is at least 16-byte aligned. A call that fails returns NULL, sets errno (EINVAL for
 * an alignment that is not a power of two, otherwise ENOMEM) and leaves every block as it was.
 * Passing a block that is not live to a call that frees or resizes it stops the program. */
#ifndef SNUG_HEAP_H
#define SNUG_HEAP_H

#include <snug/api.h>
#include <stdbool.h>
#include <stddef.h>

SNUG_BEGIN_DECLS

/* As the C functions. Size 0 gets a block of its own; snug_realloc(block, 0) frees, as in glibc. */
SNUG_API SNUG_ALLOCATES void *snug_malloc(size_t size);
SNUG_API SNUG_ALLOCATES void *snug_calloc(size_t count, size_t size);
SNUG_API void *snug_realloc(void *block, size_t size);
SNUG_API void snug_free(void *block);

/* `size` need not be a multiple of `align`. Only snug_aligned_realloc keeps a block's alignment
 * when it moves. */
SNUG_API SNUG_ALLOCATES void *snug_aligned_alloc(size_t align, size_t size);
SNUG_API SNUG_ALLOCATES void *snug_aligned_calloc(size_t align, size_t count, size_t size);
SNUG_API void *snug_aligned_realloc(void *block, size_t align, size_t size);

/* Makes `block` hold at least `size` bytes without moving it, or returns false and changes
 * nothing. Shrinking always succeeds, and frees the tail of a large block. */
SNUG_API bool snug_resize(void *block, size_t size);

/* The bytes in a live block, all of which may be used. 0 for NULL, for memory that is not snug's
 * and for a pointer into the middle of a block. */
SNUG_API SNUG_ONLY_ADDRESS(1) size_t snug_size(const void *block);

/* What snug_size says of a fresh block of that size; 0 if the request is impossible. */
SNUG_API size_t snug_good_size(size_t size);
SNUG_API size_t snug_aligned_good_size(size_t align, size_t size);

/* Gives free memory back to the system, from every thread's cache too, and returns how many bytes.
 */
SNUG_API size_t snug_trim(void);

typedef struct snug_heap_stats {
    size_t live_bytes;     /* in blocks that the program holds, as snug_size counts them */
    size_t cached_bytes;   /* cached and fragmented, as snug_heap_usage counts them */
    size_t retained_bytes; /* in free pages not yet given back to the system */
    size_t mapped_bytes;   /* address space taken from the system, metadata included */
    size_t metadata_bytes; /* address space that holds the heap's own records */
    size_t threads;        /* that have a cache */
} snug_heap_stats;

/* Exact while no other thread allocates or frees; otherwise close. */
SNUG_API snug_heap_stats snug_stats(void);

/* Where the heap's address space is. The first six add up to the last. */
typedef struct snug_heap_usage {
    size_t live_bytes;       /* in blocks that the program holds, as snug_size counts them */
    size_t cached_bytes;     /* in free blocks that threads keep at hand */
    size_t fragmented_bytes; /* unused, but tied to the blocks around it */
    size_t kept_bytes;       /* in free pages that may still be resident */
    size_t released_bytes;   /* in free pages that are not */
    size_t metadata_bytes;   /* for the heap's own records, most of it never touched */
    size_t mapped_bytes;
} snug_heap_usage;

/* One size class's part of that. Free pages, and blocks with pages of their own, belong to no
 * class. */
typedef struct snug_class_usage {
    size_t block_size;
    size_t alignment;
    size_t live_bytes;
    size_t cached_bytes;
    size_t fragmented_bytes;
} snug_class_usage;

/* `size` is that of the struct, which may grow. Classes are numbered from 0 in order of size, and
 * the call is false past the last. As exact as snug_stats. */
SNUG_API void snug_get_usage(snug_heap_usage *usage, size_t size);
SNUG_API bool snug_get_class_usage(size_t index, snug_class_usage *usage, size_t size);

/* Saves the profile of a process that runs with SNUG_PROFILE=on, for `snug profile --input`. False,
 * with errno set, on failure: ENOTSUP if the process is not profiled. */
SNUG_API bool snug_write_profile(const char *path);

/* Checks the heap's records and free blocks against each other. False, after a line on stderr
 * that names the first fault, if they disagree. Other threads may keep running. */
SNUG_API bool snug_check(void);

SNUG_END_DECLS

/* SNUG_NEW gives an uninitialised T at T's own alignment, or NULL. No C++ constructor or destructor
 * runs. With -DSNUG_INLINE and the static library, both macros compile to the fast path itself. */
#ifdef SNUG_INLINE
#include <snug/fast.h>

SNUG_FAST void *snug_inline_new(size_t align, size_t size)
{
    void *block;
    return snug_try_allocate(align, size, &block) ? block : snug_aligned_alloc(align, size);
}

SNUG_FAST void snug_inline_delete(void *block)
{
    if (!snug_try_free(block))
        snug_free(block);
}

#define SNUG_NEW(T) ((T *)snug_inline_new(SNUG_ALIGNOF(T), sizeof(T)))
#define SNUG_DELETE(pointer) snug_inline_delete(pointer)
#else
#define SNUG_NEW(T) ((T *)snug_aligned_alloc(SNUG_ALIGNOF(T), sizeof(T)))
#define SNUG_DELETE(pointer) snug_free(pointer)
#endif

#endif
