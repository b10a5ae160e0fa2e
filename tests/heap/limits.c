/* Impossible requests fail with the right errno and change nothing. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <snug.h>
#include <string.h>

#define TOP_BIT ((size_t)PTRDIFF_MAX + 1)
#define FAILS_WITH(error, call) (errno = 0, (call) == nullptr && errno == (error))

static const size_t victim_sizes[] = {100, 100 * KIB, 20 * MIB};
static void *victims[COUNT(victim_sizes)];
static size_t victim_bytes;

static void make_victims(void)
{
    for (size_t i = 0; i < COUNT(victims); i++) {
        victims[i] = memset(snug_malloc(victim_sizes[i]), 0x5a, 100);
        victim_bytes += snug_size(victims[i]);
    }
}

static void check_victims(void)
{
    for (size_t i = 0; i < COUNT(victims); i++)
        cr_assert(bytes_are(victims[i], 100, 0x5a));
    cr_assert(snug_stats().live_bytes == victim_bytes);
    cr_assert(snug_check());
}

static void check_aligned_calls_fail(int error, size_t align, size_t size)
{
    cr_assert(FAILS_WITH(error, snug_aligned_alloc(align, size)), "%zx at %zx", size, align);
    cr_assert(FAILS_WITH(error, snug_aligned_calloc(align, 1, size)), "%zx at %zx", size, align);
    for (size_t i = 0; i < COUNT(victims); i++)
        cr_assert(FAILS_WITH(error, snug_aligned_realloc(victims[i], align, size)), "%zx at %zx",
                  size, align);
}

static void check_size_fails(size_t size)
{
    cr_assert(FAILS_WITH(ENOMEM, snug_malloc(size)), "%zx", size);
    cr_assert(FAILS_WITH(ENOMEM, snug_calloc(1, size)), "%zx", size);
    for (size_t i = 0; i < COUNT(victims); i++) {
        cr_assert(FAILS_WITH(ENOMEM, snug_realloc(victims[i], size)), "%zx", size);
        cr_assert(!snug_resize(victims[i], size), "%zx", size);
    }
    for (size_t align = 1; align != 0; align *= 2)
        check_aligned_calls_fail(ENOMEM, align, size);
}

Test(limits, nothing_above_ptrdiff_max_succeeds)
{
    make_victims();
    for (size_t distance = 1; distance != 0; distance *= 2) {
        const size_t sizes[] = {0 - distance, TOP_BIT + distance - 1, TOP_BIT | (0 - distance - 1)};
        for (size_t i = 0; i < COUNT(sizes); i++) {
            check_size_fails(sizes[i]);
            cr_assert(snug_good_size(sizes[i]) == 0, "%zx", sizes[i]);
            cr_assert(snug_aligned_good_size(distance, sizes[i]) == 0, "%zx", sizes[i]);
        }
    }
    check_victims();
}

Test(limits, nothing_that_rounds_above_ptrdiff_max_succeeds)
{
    make_victims();
    check_size_fails(PTRDIFF_MAX);
    cr_assert(snug_good_size(PTRDIFF_MAX) == 0);
    check_aligned_calls_fail(ENOMEM, TOP_BIT, 1);
    check_aligned_calls_fail(ENOMEM, TOP_BIT / 2, TOP_BIT / 2 + 1);
    cr_assert(snug_aligned_good_size(TOP_BIT, 1) == 0);
    check_victims();
}

/* A 32-bit process can get any size below PTRDIFF_MAX. */
#if SIZE_MAX > UINT32_MAX
Test(limits, sizes_beyond_the_address_space_fail)
{
    make_victims();
    for (size_t size = (size_t)1 << 57; size < TOP_BIT; size *= 2) {
        check_size_fails(size);
        check_size_fails(size + 100);
        check_aligned_calls_fail(ENOMEM, size, 1);
    }
    check_victims();
}
#endif

Test(limits, calloc_sees_a_product_that_wraps)
{
    for (size_t count = 2; count != 0; count *= 2) {
        size_t size = SIZE_MAX / count + 2;
        cr_assert(FAILS_WITH(ENOMEM, snug_calloc(count, size)), "%zx", count);
        cr_assert(FAILS_WITH(ENOMEM, snug_aligned_calloc(64, size, count)), "%zx", count);
    }
}

Test(limits, an_alignment_must_be_a_power_of_two)
{
    make_victims();
    const size_t aligns[] = {0, 3, 12, 24, 48, 1000, 4097, 3 * MIB, TOP_BIT + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT(aligns); i++) {
        check_aligned_calls_fail(EINVAL, aligns[i], 0);
        check_aligned_calls_fail(EINVAL, aligns[i], 48);
        check_aligned_calls_fail(EINVAL, aligns[i], MIB);
        cr_assert(snug_aligned_good_size(aligns[i], 48) == 0, "%zx", aligns[i]);
    }
    check_victims();
}
