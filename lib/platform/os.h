/* Everything the heap asks of the kernel about memory and time. No call changes errno or allocates,
 * all are in systemd's @system-service set, and the heap carries on if any but os_map is refused.
 * Addresses and sizes are multiples of os_page_size(). */
#ifndef SNUG_OS_H
#define SNUG_OS_H

#include <stddef.h>
#include <stdint.h>

constexpr size_t KIB = 1024;
constexpr size_t MIB = 1024 * KIB;
constexpr size_t OS_HUGE_PAGE = 2 * MIB;

size_t os_page_size(void);

/* Zeroed memory, at `hint` if that is not 0 and is free; NULL on failure. `bytes` is rounded up to
 * whole pages. It gets no huge page unasked, whatever the system's setting. */
void *os_map(uintptr_t hint, size_t bytes);

/* Can fail when it would split a mapping; the memory then stays as it was. */
bool os_unmap(void *start, size_t bytes);

/* Grows a range, moving its pages if need be. NULL, with nothing changed, on failure. */
void *os_remap(void *start, size_t bytes, size_t new_bytes);

/* Moves the first `kept` bytes of a range that os_remap has just given onto `target`, and unmaps
 * the rest. False, with nothing changed, on failure. */
bool os_move(void *start, size_t bytes, size_t kept, void *target);

/* Gives the pages back and keeps the addresses. Only after success do they read as zero. */
bool os_release(void *start, size_t bytes);

/* Lets the kernel take each page that is not written to before memory runs short. */
void os_offer(void *start, size_t bytes);

/* False also where the kernel cannot tell, as before Linux 5.14. */
bool os_is_readable(void *start, size_t bytes);

/* Hints: each may do nothing, and none changes the contents. */
void os_populate(void *start, size_t bytes);
void os_allow_huge(void *start, size_t bytes);
void os_refuse_huge(void *start, size_t bytes);

/* A huge page that was released in part stays allocated, whole, until it is split. */
void os_split_huge(void *frame);

/* Whether the system gives huge pages to programs that say nothing. */
bool os_prefers_huge(void);

struct os_usage {
    size_t faults;        /* of this thread; wraps */
    size_t peak_resident; /* of the process; SIZE_MAX if the kernel will not say */
};

struct os_usage os_usage(void);

/* Whether the process has only 32-bit addresses, or a limit on how many it may map. */
bool os_limits_addresses(void);

/* A cheap monotonic clock, which moves in steps of a few and wraps. */
uint32_t os_milliseconds(void);

#endif
