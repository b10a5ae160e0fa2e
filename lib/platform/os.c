#include "platform/os.h"

#include "platform/keep_errno.h"

#include <snug/align.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Linux's number, which older C libraries lack. Older kernels refuse the advice. */
enum { POPULATE_WRITE = 23 };

static bool advise(void *start, size_t bytes, int advice)
{
    KEEP_ERRNO;
    return madvise(start, bytes, advice) == 0;
}

size_t os_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *os_map(size_t bytes)
{
    KEEP_ERRNO;
    if (!snug_align_up(os_page_size(), bytes, &bytes))
        return NULL;
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    advise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

bool os_unmap(void *start, size_t bytes)
{
    KEEP_ERRNO;
    return munmap(start, bytes) == 0;
}

void *os_remap(void *start, size_t bytes, size_t new_bytes)
{
    KEEP_ERRNO;
    void *moved = mremap(start, bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

bool os_release(void *start, size_t bytes)
{
    return advise(start, bytes, MADV_DONTNEED);
}

void os_allow_huge(void *start, size_t bytes)
{
    advise(start, bytes, MADV_HUGEPAGE);
}

void os_populate(void *start, size_t bytes)
{
    advise(start, bytes, POPULATE_WRITE);
}

/* A huge page outlives the advice that made it. Taking the advice back rejoins the mappings, and
 * keeps the kernel from refilling the range after part of it is released. */
void os_populate_huge(void *start, size_t bytes)
{
    os_allow_huge(start, bytes);
    for (size_t offset = 0; offset < bytes; offset += OS_HUGE_PAGE)
        __atomic_fetch_or((volatile char *)start + offset, 0, __ATOMIC_RELAXED);
    advise(start, bytes, MADV_NOHUGEPAGE);
}

bool os_is_resident(void *start, size_t bytes)
{
    KEEP_ERRNO;
    unsigned char states[512];
    size_t page = os_page_size();
    size_t pages = bytes / page;
    size_t missing = 0;
    for (size_t done = 0; done < pages; done += sizeof states) {
        size_t count = pages - done < sizeof states ? pages - done : sizeof states;
        if (mincore((char *)start + done * page, count * page, states) != 0)
            return false;
        for (size_t i = 0; i < count; i++)
            missing += !(states[i] & 1);
        if (missing > pages / 16)
            return false;
    }
    return true;
}

uint32_t os_microseconds(void)
{
    KEEP_ERRNO;
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000000 + (uint32_t)now.tv_nsec / 1000;
}
