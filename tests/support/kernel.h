/* A stand-in kernel, put under the static library with the linker's --wrap. It passes calls on,
 * stops the test if one breaks the kernel's rules, and can be made awkward:
 *
 *   TEST_PAGE_KIB=64           pages of that size
 *   TEST_HUGE_PAGES=always     every mapping starts as on a system with huge pages on `always`
 *   TEST_IGNORED_ADVICE=yes    madvise succeeds and does nothing, as under some emulators */
#ifndef TESTS_KERNEL_H
#define TESTS_KERNEL_H

#include <stddef.h>

enum kernel_call { KERNEL_MMAP, KERNEL_MUNMAP, KERNEL_MREMAP, KERNEL_MADVISE, KERNEL_CALL_KINDS };

/* How many such calls the library has made. */
size_t kernel_calls(enum kernel_call call);

/* The address space that the library holds. */
size_t kernel_mapped_bytes(void);

/* Makes `count` calls of that kind fail, starting with number `first` (from 0). */
void kernel_fail(enum kernel_call call, size_t first, size_t count);

/* If set, it is called before each call is passed on. `advice` is 0 but for madvise. */
extern void (*_Atomic kernel_observer)(enum kernel_call call, size_t bytes, int advice);

#endif
