/* Everything the heap asks of the kernel. No call changes errno or allocates.
 * Addresses and sizes are multiples of os_page_size(). */
#ifndef SNUG_OS_H
#define SNUG_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define OS_HUGE_PAGE (2 * MIB)

size_t os_page_size(void);

/* Zeroed memory that gets no huge page unasked, whatever the system's setting; NULL on failure.
 * `bytes` is rounded up to whole pages. */
void *os_map(size_t bytes);

/* Can fail when it would split a mapping; the memory then stays as it was. */
bool os_unmap(void *start, size_t bytes);

/* Grows a range, moving its pages if need be. NULL, with nothing changed, on failure. */
void *os_remap(void *start, size_t bytes, size_t new_bytes);

/* Gives the pages back and keeps the addresses. Only after success do they read as zero. */
bool os_release(void *start, size_t bytes);

/* Hints: each may do nothing, and none changes the contents. */
void os_allow_huge(void *start, size_t bytes);
void os_populate(void *start, size_t bytes);
void os_populate_huge(void *start, size_t bytes);

/* Whether nearly all of the range is in memory. */
bool os_is_resident(void *start, size_t bytes);

/* A monotonic clock that wraps. */
uint32_t os_microseconds(void);

#endif
