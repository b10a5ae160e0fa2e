#include "support/kernel.h"

#include "support/support.h"

#include <errno.h>
#include <snug/align.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define WRAPS(name) typeof(name) __real_##name, __wrap_##name
WRAPS(mmap);
WRAPS(munmap);
WRAPS(mremap);
WRAPS(madvise);
WRAPS(sysconf);

static struct {
    atomic_size_t made;
    size_t first_failure;
    size_t failures;
} calls[KERNEL_CALL_KINDS];

static atomic_size_t mapped_bytes;
void (*_Atomic kernel_observer)(enum kernel_call call, size_t bytes, int advice);

size_t kernel_calls(enum kernel_call call)
{
    return calls[call].made;
}

size_t kernel_mapped_bytes(void)
{
    return mapped_bytes;
}

void kernel_fail(enum kernel_call call, size_t first, size_t count)
{
    calls[call].first_failure = first;
    calls[call].failures = count;
}

static size_t real_page_size(void)
{
    return (size_t)__real_sysconf(_SC_PAGESIZE);
}

static size_t page_size(void)
{
    const char *kib = getenv("TEST_PAGE_KIB");
    size_t size = kib ? strtoul(kib, nullptr, 10) * KIB : 0;
    return size > real_page_size() ? size : real_page_size();
}

/* A real kernel would round a ragged length up, over memory that may be someone else's. */
static bool admit(enum kernel_call call, const void *start, size_t bytes, int advice)
{
    REQUIRE(snug_pointer_is_aligned(page_size(), start) && snug_is_aligned(page_size(), bytes) &&
                bytes > 0,
            "call %d on %zu bytes at %p", call, bytes, start);
    void (*observer)(enum kernel_call, size_t, int) = kernel_observer;
    if (observer)
        observer(call, bytes, advice);
    size_t number = calls[call].made++;
    if (number < calls[call].first_failure ||
        number - calls[call].first_failure >= calls[call].failures)
        return true;
    errno = call == KERNEL_MADVISE ? EAGAIN : ENOMEM;
    return false;
}

/* The real kernel aligns only to its own pages. */
static void *map_whole_pages(void *hint, size_t bytes, int protection, int flags)
{
    size_t spare = hint ? 0 : page_size() - real_page_size();
    char *start = __real_mmap(hint, bytes + spare, protection, flags, -1, 0);
    if (start == MAP_FAILED)
        return start;
    if (!spare && !snug_pointer_is_aligned(page_size(), start)) {
        __real_munmap(start, bytes);
        return map_whole_pages(nullptr, bytes, protection, flags);
    }
    size_t head = snug_pointer_padding(page_size(), start);
    if (head)
        __real_munmap(start, head);
    if (head < spare)
        __real_munmap(start + head + bytes, spare - head);
    return start + head;
}

void *__wrap_mmap(void *hint, size_t bytes, int protection, int flags, int file, off_t offset)
{
    REQUIRE(file == -1 && offset == 0);
    if (!admit(KERNEL_MMAP, hint, bytes, 0))
        return MAP_FAILED;
    void *start = map_whole_pages(hint, bytes, protection, flags);
    if (start == MAP_FAILED)
        return start;
    if (!(flags & MAP_FIXED))
        mapped_bytes += bytes;
    if (getenv("TEST_HUGE_PAGES"))
        __real_madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

int __wrap_munmap(void *start, size_t bytes)
{
    if (!admit(KERNEL_MUNMAP, start, bytes, 0) || __real_munmap(start, bytes) != 0)
        return -1;
    mapped_bytes -= bytes;
    return 0;
}

static void *move_to_whole_pages(void *start, size_t old_bytes, size_t bytes)
{
    void *moved = __real_mremap(start, old_bytes, bytes, 0);
    if (moved != MAP_FAILED)
        return moved;
    void *target = map_whole_pages(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS);
    if (target == MAP_FAILED)
        return target;
    moved = __real_mremap(start, old_bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target);
    if (moved == MAP_FAILED)
        __real_munmap(target, bytes);
    return moved;
}

void *__wrap_mremap(void *start, size_t old_bytes, size_t bytes, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    void *target = flags & MREMAP_FIXED ? va_arg(arguments, void *) : nullptr;
    va_end(arguments);
    REQUIRE(snug_is_aligned(page_size(), bytes) && snug_pointer_is_aligned(page_size(), target));
    if (!admit(KERNEL_MREMAP, start, old_bytes, 0))
        return MAP_FAILED;

    void *moved = flags == MREMAP_MAYMOVE && page_size() > real_page_size()
                      ? move_to_whole_pages(start, old_bytes, bytes)
                      : __real_mremap(start, old_bytes, bytes, flags, target);
    if (moved != MAP_FAILED)
        mapped_bytes += (target ? 0 : bytes) - old_bytes;
    return moved;
}

int __wrap_madvise(void *start, size_t bytes, int advice)
{
    if (!admit(KERNEL_MADVISE, start, bytes, advice))
        return -1;
    return getenv("TEST_IGNORED_ADVICE") ? 0 : __real_madvise(start, bytes, advice);
}

long __wrap_sysconf(int name)
{
    return name == _SC_PAGESIZE ? (long)page_size() : __real_sysconf(name);
}
