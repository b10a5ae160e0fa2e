/* The C library's functions that are defined by free and realloc, whoever supplies those. They are
 * weak because a program that has its own malloc may have any of these too. */
#include "malloc/libc.h"
#include "malloc/shortcut.h"

#include <errno.h>

/* The size is no help: realloc and resizing may have left the block in another class. */
__attribute__((weak)) void free_sized(void *block, size_t size)
{
    (void)size;
    free_as_bound(block);
}

__attribute__((weak)) void free_aligned_sized(void *block, size_t align, size_t size)
{
    (void)align;
    (void)size;
    free_as_bound(block);
}

__attribute__((weak)) void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return AS_BOUND(realloc)(block, bytes);
    errno = ENOMEM;
    return NULL;
}

#ifdef __GLIBC__
GLIBC_ALIAS(__libc_reallocarray, reallocarray) __attribute__((weak));

SNUG_API void cfree(void *block);

__attribute__((weak)) void cfree(void *block)
{
    free_as_bound(block);
}
#endif
