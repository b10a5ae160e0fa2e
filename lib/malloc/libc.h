/* The C library's allocation interface, as glibc defines it. Declared here because C libraries
 * differ in which parts their headers have, and attach attributes that are wrong for snug. */
#ifndef SNUG_LIBC_H
#define SNUG_LIBC_H

#include <snug/api.h>
#include <stddef.h>
#include <stdio.h>

struct mallinfo {
    int arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

struct mallinfo2 {
    size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

SNUG_API void *malloc(size_t size);
SNUG_API void free(void *block);
SNUG_API void free_sized(void *block, size_t size);
SNUG_API void free_aligned_sized(void *block, size_t align, size_t size);
SNUG_API void *calloc(size_t count, size_t size);
SNUG_API void *realloc(void *block, size_t size);
SNUG_API void *reallocarray(void *block, size_t count, size_t size);
SNUG_API void *aligned_alloc(size_t align, size_t size);
SNUG_API int posix_memalign(void **result, size_t align, size_t size);
SNUG_API void *memalign(size_t align, size_t size);
SNUG_API void *valloc(size_t size);
SNUG_API void *pvalloc(size_t size);
SNUG_API size_t malloc_usable_size(void *block);
SNUG_API int malloc_trim(size_t pad);
SNUG_API int mallopt(int parameter, int value);
SNUG_API struct mallinfo mallinfo(void);
SNUG_API struct mallinfo2 mallinfo2(void);
SNUG_API void malloc_stats(void);
SNUG_API int malloc_info(int options, FILE *stream);

/* glibc's other name for a function. musl has the same names for an inner allocator, which it calls
 * under locks that its fork takes after the heap's; they must stay musl's. */
#define GLIBC_ALIAS(name, target)                                                                  \
    SNUG_API extern typeof(target)(name) __attribute__((alias(#target), leaf, nothrow))

#endif
