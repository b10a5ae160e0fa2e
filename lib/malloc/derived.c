/* The C library's functions that are defined by free and realloc, whoever supplies those. They are
 * weak because a program that has its own malloc may have any of these too. */
#include "malloc/libc.h"
#include "malloc/shortcut.h"

#include <errno.h>
#include <stdckdint.h>

/* The size is no help: realloc and resizing may have left the block in another class. */
[[gnu::weak]] void free_sized(void *block, [[maybe_unused]] size_t size)
{
    free_as_bound(block);
}

[[gnu::weak]] void free_aligned_sized(void *block, [[maybe_unused]] size_t align,
                                      [[maybe_unused]] size_t size)
{
    free_as_bound(block);
}

[[gnu::weak]] void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (!ckd_mul(&bytes, count, size))
        return AS_BOUND(realloc)(block, bytes);
    errno = ENOMEM;
    return nullptr;
}

#ifdef __GLIBC__
GLIBC_ALIAS(__libc_reallocarray, reallocarray) __attribute__((weak));

SNUG_API void cfree(void *block);

[[gnu::weak]] void cfree(void *block)
{
    free_as_bound(block);
}
#endif
