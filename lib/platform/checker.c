#include "platform/checker.h"

#include "platform/memcheck.h"
#include "platform/valgrind.h"

/* Weak, so that the installed library finds them in a program built with AddressSanitizer. */
#define SANITIZER __attribute__((weak, visibility("default")))
SANITIZER void __asan_poison_memory_region(const volatile void *bytes, size_t size);
SANITIZER void __asan_unpoison_memory_region(const volatile void *bytes, size_t size);
SANITIZER int __asan_address_is_poisoned(const volatile void *byte);
SANITIZER void __asan_report_error(void *pc, void *bp, void *sp, void *address, int is_write,
                                   size_t size);
SANITIZER void __lsan_register_root_region(const void *bytes, size_t size);

bool checker_is_sanitizer(void)
{
    return __asan_poison_memory_region != nullptr;
}

bool checker_is_present(void)
{
    return checker_is_sanitizer() || memcheck_is_running();
}

void checker_forbid(void *bytes, size_t size)
{
    memcheck_forbid(bytes, size);
    if (__asan_poison_memory_region)
        __asan_poison_memory_region(bytes, size);
}

void checker_allow(void *bytes, size_t size)
{
    (void)MEMCHECK(MAKE_MEM_UNDEFINED, bytes, size, 0, 0);
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(bytes, size);
}

void checker_reveal(void *bytes, size_t size)
{
    checker_allow(bytes, size);
    (void)MEMCHECK(MAKE_MEM_DEFINED, bytes, size, 0, 0);
}

bool checker_is_forbidden(void *byte)
{
    enum { UNADDRESSABLE = 3 };
    char bits;
    return __asan_address_is_poisoned ? __asan_address_is_poisoned(byte)
                                      : MEMCHECK(GET_VBITS, byte, &bits, 1, 0) == UNADDRESSABLE;
}

void checker_add_roots(const void *bytes, size_t size)
{
    if (__lsan_register_root_region)
        __lsan_register_root_region(bytes, size);
}

void checker_open_group(const void *group, size_t gap)
{
    (void)MEMCHECK(CREATE_MEMPOOL, group, gap, false, 0);
}

void checker_close_group(const void *group)
{
    (void)MEMCHECK(DESTROY_MEMPOOL, group, 0, 0, 0);
}

void checker_add_block(const void *group, const void *block, size_t size)
{
    (void)MEMCHECK(MEMPOOL_ALLOC, group, block, size, 0);
}

void checker_resize_block(const void *group, const void *block, size_t size)
{
    (void)MEMCHECK(MEMPOOL_CHANGE, group, block, block, size);
}

void checker_remove_block(const void *group, const void *block)
{
    (void)MEMCHECK(MEMPOOL_FREE, group, block, 0, 0);
}

void checker_keep_blocks_within(const void *group, const void *bytes, size_t size)
{
    (void)MEMCHECK(MEMPOOL_TRIM, group, bytes, size, 0);
}

void checker_report_bad_free(void *address)
{
    /* An empty group has no such block, which memcheck reports as an invalid free. */
    char group = 0;
    checker_open_group(&group, 0);
    checker_remove_block(&group, address);
    checker_close_group(&group);
    if (__asan_report_error && checker_is_forbidden(address))
        __asan_report_error(__builtin_return_address(0), __builtin_frame_address(0), &group,
                            address, true, 1);
}
