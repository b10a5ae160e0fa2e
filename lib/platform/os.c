#include "platform/os.h"

#include "platform/keep_errno.h"
#include "platform/memcheck.h"
#include "platform/shared.h"

#include <fcntl.h>
#include <pthread.h>
#include <snug/align.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Linux's numbers, which older C libraries lack. Older kernels refuse the advice. */
enum { ADVICE_COLD = 20, ADVICE_POPULATE_READ = 22, ADVICE_POPULATE_WRITE = 23 };

PROCESS_WIDE enum release_verdict {
    UNTESTED,
    HONOURED,
    IGNORED
} _Atomic snug_private_release_verdict;

static bool advise(void *start, size_t bytes, int advice)
{
    KEEP_ERRNO;
    return madvise(start, bytes, advice) == 0;
}

size_t os_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* A range with no room for a huge page needs no advice, so a small program makes no such call.
 * From Linux 6.7, MAP_STACK also keeps it from sharing one with its neighbours. */
void *os_map(uintptr_t hint, size_t bytes)
{
    KEEP_ERRNO;
    if (!snug_align_up(os_page_size(), bytes, &bytes))
        return nullptr;
    void *start = mmap((void *)hint, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        return nullptr;
    if (bytes >= snug_pointer_padding(OS_HUGE_PAGE, start) + OS_HUGE_PAGE)
        os_refuse_huge(start, bytes);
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
    return moved == MAP_FAILED ? nullptr : moved;
}

bool os_move(void *start, size_t bytes, size_t kept, void *target)
{
    KEEP_ERRNO;
    return mremap(start, bytes, kept, MREMAP_MAYMOVE | MREMAP_FIXED, target) != MAP_FAILED;
}

/* Emulators and sandboxes may report success and do nothing. `page` is about to be released, so a
 * memory checker may think it out of bounds. */
[[gnu::no_sanitize_address]] static enum release_verdict test_release(void *page)
{
    volatile char *canary = page;
    memcheck_look_away();
    *canary = 1;
    bool is_accepted = advise(page, os_page_size(), MADV_DONTNEED);
    bool is_zeroed = *canary == 0;
    if (!is_zeroed)
        *canary = 0;
    memcheck_look_back();
    return !is_accepted ? UNTESTED : is_zeroed ? HONOURED : IGNORED;
}

bool os_release(void *start, size_t bytes)
{
    enum release_verdict verdict = snug_private_release_verdict;
    if (verdict == IGNORED || !advise(start, bytes, MADV_DONTNEED))
        return false;
    if (verdict == UNTESTED)
        snug_private_release_verdict = verdict = test_release(start);
    return verdict == HONOURED;
}

void os_offer(void *start, size_t bytes)
{
    advise(start, bytes, MADV_FREE);
}

bool os_is_readable(void *start, size_t bytes)
{
    return advise(start, bytes, ADVICE_POPULATE_READ);
}

void os_populate(void *start, size_t bytes)
{
    advise(start, bytes, ADVICE_POPULATE_WRITE);
}

void os_allow_huge(void *start, size_t bytes)
{
    advise(start, bytes, MADV_HUGEPAGE);
}

void os_refuse_huge(void *start, size_t bytes)
{
    advise(start, bytes, MADV_NOHUGEPAGE);
}

/* The kernel splits a huge page in order to age the part of it that is still mapped. */
void os_split_huge(void *frame)
{
    advise(frame, OS_HUGE_PAGE, ADVICE_COLD);
}

bool os_prefers_huge(void)
{
    KEEP_ERRNO;
    char setting[sizeof "[always]"] = "";
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    int file = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY | O_CLOEXEC);
    bool was_read = read(file, setting, sizeof setting - 1) > 0;
    close(file);
    pthread_setcancelstate(cancellation, nullptr);
    return was_read && strcmp(setting, "[always]") == 0;
}

struct os_usage os_usage(void)
{
    KEEP_ERRNO;
    struct rusage usage = {};
    getrusage(RUSAGE_THREAD, &usage);
    size_t kib = (size_t)usage.ru_maxrss;
    return (struct os_usage){(size_t)usage.ru_minflt,
                             kib > 0 && kib < SIZE_MAX / KIB ? kib * KIB : SIZE_MAX};
}

bool os_limits_addresses(void)
{
    KEEP_ERRNO;
    struct rlimit limit;
    return sizeof(void *) < 8 ||
           (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY);
}

uint32_t os_milliseconds(void)
{
    KEEP_ERRNO;
    struct timespec now = {};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)now.tv_nsec / 1000000;
}
