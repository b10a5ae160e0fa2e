/* An allocator whose costs are known in advance: a 64-byte header on each block, and no reuse.
 * It refuses alignments above 4 KiB, so that there is something for a peer to fail. */
#include <errno.h>
#include <snug/align.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/mman.h>

enum { HEADER = 64, MOST_ALIGN = 4096, CHUNK = 1 << 30 };

int posix_memalign(void **block, size_t align, size_t size)
{
    static thread_local char *next, *end;
    if (align > MOST_ALIGN || size > CHUNK / 2)
        return ENOMEM;
    if ((size_t)(end - next) < HEADER + align + size) {
        char *chunk = mmap(nullptr, CHUNK, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (chunk == MAP_FAILED)
            return ENOMEM;
        madvise(chunk, CHUNK, MADV_NOHUGEPAGE);
        next = chunk;
        end = chunk + CHUNK;
    }
    size_t *start = snug_pointer_align_up(align, next + HEADER);
    start[-1] = size;
    next = (char *)start + size;
    *block = start;
    return 0;
}

void *aligned_alloc(size_t align, size_t size)
{
    void *block;
    return posix_memalign(&block, align, size) ? nullptr : block;
}

void *malloc(size_t size)
{
    return aligned_alloc(16, size);
}

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    return ckd_mul(&bytes, count, size) ? nullptr : aligned_alloc(16, bytes);
}

size_t malloc_usable_size(void *block)
{
    return block ? ((size_t *)block)[-1] : 0;
}

void *realloc(void *old, size_t size)
{
    void *block = aligned_alloc(16, size);
    size_t kept = malloc_usable_size(old);
    return block && old ? memcpy(block, old, kept < size ? kept : size) : block;
}

void free([[maybe_unused]] void *block)
{
}
