/* The C library's allocation functions. They share one file so that a static link gets all of them
 * or none. Where the standards leave a choice, these do as glibc does. */
#include "heap/entry/entry.h"
#include "heap/entry/fork.h"
#include "heap/records/units.h"
#include "malloc/libc.h"
#include "malloc/shortcut.h"

#include <errno.h>
#include <snug/heap.h>

void *malloc(size_t size)
{
    return entry_malloc(size);
}

void free(void *block)
{
    entry_free(block);
}

void *calloc(size_t count, size_t size)
{
    return entry_calloc(count, size, 0);
}

void *realloc(void *block, size_t size)
{
    return entry_realloc(block, size, 0);
}

void *aligned_alloc(size_t align, size_t size)
{
    return entry_aligned_alloc(align, size);
}

[[gnu::noinline]] static int posix_memalign_slowly(void **result, size_t align, size_t size)
{
    if (!snug_is_power_of_two(align) || align < sizeof(void *))
        return EINVAL;
    void *block = entry_allocate_slowly(size, align);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

int posix_memalign(void **result, size_t align, size_t size)
{
    /* One test for a power of two that is at least a pointer's size. 0 passes, and then misses. */
    const size_t low_bits = sizeof(void *) - 1;
    if (SNUG_LIKELY(((align - 1) & (align | low_bits)) == low_bits) &&
        snug_try_allocate(align, size, result))
        return 0;
    return posix_memalign_slowly(result, align, size);
}

/* Any alignment is rounded up to a power of two. One too large for that becomes 0, and fails. */
void *memalign(size_t align, size_t size)
{
    if (SNUG_UNLIKELY(!snug_is_power_of_two(align)))
        align = align ? (size_t)2 << highest_bit(align) : 1;
    return entry_aligned_alloc(align, size);
}

void *valloc(size_t size)
{
    return entry_aligned_alloc(os_page_size(), size);
}

void *pvalloc(size_t size)
{
    size_t page = os_page_size();
    return entry_aligned_alloc(page, snug_align_up(page, size, &size) ? size : SIZE_MAX);
}

size_t malloc_usable_size(void *block)
{
    return entry_size(block);
}

int malloc_trim([[maybe_unused]] size_t pad)
{
    return snug_trim() > 0;
}

/* glibc's other parameters tune mechanisms that snug lacks. Like glibc, accept what is unknown. */
int mallopt(int parameter, int value)
{
    enum { TRIM_THRESHOLD = -1 };
    if (parameter == TRIM_THRESHOLD)
        entry_set_keep(value < 0 ? SIZE_MAX : (size_t)value);
    return 1;
}

struct mallinfo2 mallinfo2(void)
{
    snug_heap_stats stats = snug_stats();
    size_t free_bytes = stats.cached_bytes + stats.retained_bytes;
    return (struct mallinfo2){
        .arena = stats.live_bytes + free_bytes,
        .uordblks = stats.live_bytes,
        .fordblks = free_bytes,
        .keepcost = stats.retained_bytes,
    };
}

static int saturate(size_t value)
{
    return (int)min_size(value, INT_MAX);
}

struct mallinfo mallinfo(void)
{
    struct mallinfo2 info = mallinfo2();
    return (struct mallinfo){
        .arena = saturate(info.arena),
        .uordblks = saturate(info.uordblks),
        .fordblks = saturate(info.fordblks),
        .keepcost = saturate(info.keepcost),
    };
}

void malloc_stats(void)
{
    struct mallinfo2 info = mallinfo2();
    fprintf(stderr, "system bytes     = %10zu\nin use bytes     = %10zu\n", info.arena,
            info.uordblks);
}

int malloc_info(int options, FILE *stream)
{
    if (options != 0) {
        errno = EINVAL;
        return -1;
    }
    struct mallinfo2 info = mallinfo2();
    int written = fprintf(stream,
                          "<malloc version=\"1\">\n<total type=\"rest\" size=\"%zu\"/>\n"
                          "<system type=\"current\" size=\"%zu\"/>\n</malloc>\n",
                          info.fordblks, info.arena);
    return written < 0 ? -1 : 0;
}

static typeof(malloc) our_malloc __attribute__((alias("malloc"), nothrow));
static typeof(free) our_free __attribute__((alias("free"), nothrow));
static typeof(aligned_alloc) our_aligned_alloc
    __attribute__((alias("aligned_alloc"), malloc, nothrow));

[[gnu::constructor(MALLOC_SHORTCUT_PRIORITY)]] static void start_as_malloc(void)
{
    fork_guard();
    if (AS_BOUND(malloc) == our_malloc && AS_BOUND(free) == our_free &&
        AS_BOUND(aligned_alloc) == our_aligned_alloc)
        malloc_shortcut = SHORTCUT_OPEN;
}

#ifdef __GLIBC__
GLIBC_ALIAS(__libc_malloc, malloc);
GLIBC_ALIAS(__libc_free, free);
GLIBC_ALIAS(__libc_calloc, calloc) __attribute__((malloc));
GLIBC_ALIAS(__libc_realloc, realloc);
GLIBC_ALIAS(__libc_memalign, memalign);
GLIBC_ALIAS(__libc_valloc, valloc);
GLIBC_ALIAS(__libc_pvalloc, pvalloc);
GLIBC_ALIAS(__libc_mallopt, mallopt);
GLIBC_ALIAS(__libc_mallinfo, mallinfo);
#endif
