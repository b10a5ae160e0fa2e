/* The C library's allocation functions, which act as glibc's do where the standards leave a
 * choice. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <malloc.h>
#include <snug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not in every C library's headers. */
/* NOLINTBEGIN(readability-redundant-declaration) */
void free_sized(void *block, size_t size);
void free_aligned_sized(void *block, size_t align, size_t size);
void *pvalloc(size_t size);
int malloc_trim(size_t pad);
#ifdef __GLIBC__
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t align, size_t size);
void *__libc_valloc(size_t size);
void *__libc_pvalloc(size_t size);
void __libc_free(void *block);
#else
#define __libc_free free
#endif
/* NOLINTEND(readability-redundant-declaration) */

/* Bad arguments are volatile: seeing them, gcc rejects the call. */
static volatile size_t largest_size = SIZE_MAX;

static bool is_snugs(void *block, size_t align, size_t size)
{
    return (uintptr_t)block % align == 0 && snug_size(block) >= size &&
           malloc_usable_size(block) == snug_size(block);
}

Test(family, every_function_takes_from_the_one_heap)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *posix = nullptr;
    cr_assert(posix_memalign(&posix, 256, 100) == 0);
    const struct {
        void *block;
        size_t align;
        size_t size;
    } results[] = {
        {malloc(1), 16, 1},
        {calloc(10, 10), 16, 100},
        {realloc(nullptr, 100), 16, 100},
        {reallocarray(nullptr, 10, 10), 16, 100},
        {aligned_alloc(256, 100), 256, 100},
        {memalign(256, 100), 256, 100},
        {posix, 256, 100},
        {valloc(100), page, 100},
        {pvalloc(page + 1), page, 2 * page},
#ifdef __GLIBC__
        {__libc_malloc(100), 16, 100},
        {__libc_calloc(10, 10), 16, 100},
        {__libc_realloc(snug_malloc(1), 100), 16, 100},
        {__libc_memalign(256, 100), 256, 100},
        {__libc_valloc(100), page, 100},
        {__libc_pvalloc(100), page, page},
#endif
    };
    void (*const frees[])(void *) = {free, snug_free, __libc_free};
    for (size_t i = 0; i < COUNT(results); i++) {
        cr_assert(is_snugs(results[i].block, results[i].align, results[i].size), "call %zu", i);
        frees[i % COUNT(frees)](results[i].block);
    }
}

Test(family, the_c_library_itself_allocates_from_snug)
{
    char *copy = strdup("text");
    char *printed = nullptr;
    cr_assert(asprintf(&printed, "%300s", "text") == 300);
    char *directory = getcwd(nullptr, 0);
    cr_assert(is_snugs(copy, 16, 5) && is_snugs(printed, 16, 301) && is_snugs(directory, 16, 2));
    free(copy);
    free(printed);
    free(directory);
}

Test(family, null_and_zero)
{
    free(nullptr);
    cr_assert(malloc_usable_size(nullptr) == 0);
    void *posix = nullptr;
    cr_assert(posix_memalign(&posix, 64, 0) == 0);
    /* NOLINTBEGIN(clang-analyzer-optin.portability.UnixAPI) */
    void *blocks[] = {malloc(0), calloc(0, 0), aligned_alloc(64, 0), memalign(64, 0),
                      valloc(0), pvalloc(0),   realloc(nullptr, 0),  posix};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        cr_assert(is_snugs(blocks[i], 16, 1), "call %zu", i);
        errno = 0;
        cr_assert(realloc(blocks[i], 0) == nullptr && errno == 0);
    }
    /* NOLINTEND(clang-analyzer-optin.portability.UnixAPI) */
}

#define FAILS_WITH(error, call) (errno = 0, (call) == nullptr && errno == (error))

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): these calls fail, so nothing leaks */
Test(family, every_failure_sets_errno)
{
    void *volatile block = memset(malloc(100), 1, 100);
    const size_t sizes[] = {largest_size, largest_size - 15, largest_size - 4094,
                            largest_size - 64 * KIB, largest_size / 2 + 1};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        cr_expect(FAILS_WITH(ENOMEM, malloc(sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, calloc(2, sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, realloc(block, sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, reallocarray(block, 2, sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, aligned_alloc(4096, sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, memalign(4096, sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, valloc(sizes[i])));
        cr_expect(FAILS_WITH(ENOMEM, pvalloc(sizes[i])));
    }
    cr_assert(snug_size(block) == 112 && bytes_are(block, 100, 1));
    free(block);
}

Test(family, aligned_alloc_wants_a_power_of_two_but_any_size)
{
    const volatile size_t aligns[] = {0, 3, 24, 4097};
    for (size_t i = 0; i < COUNT(aligns); i++)
        cr_expect(FAILS_WITH(EINVAL, aligned_alloc(aligns[i], 48)), "%zu", aligns[i]);
    cr_assert(is_snugs(aligned_alloc(1, 3), 16, 3) && is_snugs(aligned_alloc(64, 65), 64, 65));
}

Test(family, memalign_rounds_the_alignment_up)
{
    const size_t aligns[][2] = {{0, 16}, {1, 16}, {3, 16}, {24, 32}, {100, 128}, {4097, 8192}};
    /* Called by name, it would let the compiler assume the alignment as it was given. */
    void *(*volatile allocate)(size_t, size_t) = memalign;
    for (size_t i = 0; i < COUNT(aligns); i++)
        for (int round = 0; round < 8; round++)
            cr_assert(is_snugs(allocate(aligns[i][0], 10), aligns[i][1], 10), "%zu", aligns[i][0]);
    cr_assert(FAILS_WITH(EINVAL, memalign(largest_size / 2 + 2, 10)));
    cr_assert(FAILS_WITH(ENOMEM, memalign(largest_size / 2 + 1, 10)));
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

Test(family, posix_memalign_leaves_its_output_alone_on_failure)
{
    void *output = &output;
    const size_t aligns[] = {0, 1, sizeof(void *) / 2, 3 * sizeof(void *), 100, SIZE_MAX};
    for (size_t i = 0; i < COUNT(aligns); i++)
        cr_assert(posix_memalign(&output, aligns[i], 8) == EINVAL, "%zu", aligns[i]);
    cr_assert(posix_memalign(&output, 64, largest_size - 10) == ENOMEM);
    cr_assert(posix_memalign(&output, largest_size / 2 + 1, 1) == ENOMEM);
    cr_assert(output == &output);
    cr_assert(posix_memalign(&output, sizeof(void *), 8) == 0 && is_snugs(output, 16, 8));
    free(output);
}

Test(family, free_keeps_errno)
{
    for (size_t size = 16; size <= 256 * MIB; size *= 4) {
        void *block = malloc(size);
        errno = EILSEQ;
        free(block);
        cr_assert(errno == EILSEQ, "%zu", size);
    }
}

Test(family, sized_frees_take_null_zero_and_a_size_from_another_class)
{
    free_sized(nullptr, 0);
    free_sized(nullptr, 100);
    free_aligned_sized(nullptr, 64, 100);
    size_t live = snug_stats().live_bytes;
    free_sized(snug_malloc(0), 0);
    free_aligned_sized(aligned_alloc(4096, 0), 4096, 0);
    for (size_t size = 24; size <= 8 * MIB; size *= 3) {
        free_sized(malloc(size), size);
        free_aligned_sized(aligned_alloc(512, size), 512, size);
        free_sized(realloc(malloc(size), size * 3 / 4), size * 3 / 4);
        free_sized(realloc(malloc(size), size + 17), size + 17);
        free_sized(realloc(aligned_alloc(512, size), size), size);
    }
    cr_assert(snug_stats().live_bytes == live && snug_check());
}

Test(family, malloc_trim_says_whether_it_released_anything)
{
    free(memset(malloc(2 * MIB), 1, 2 * MIB));
    int first = malloc_trim(0);
    int second = malloc_trim(0);
    cr_assert(first == 1 && second == 0, "%d then %d", first, second);
}

#ifdef __GLIBC__
Test(family, mallinfo2_counts_what_the_program_holds)
{
    struct mallinfo2 before = mallinfo2();
    void *blocks[] = {malloc(1024), malloc(40 * MIB)};
    struct mallinfo2 after = mallinfo2();
    size_t held = after.uordblks + after.hblkhd - before.uordblks - before.hblkhd;
    cr_assert(held == 1024 + snug_size(blocks[1]), "%zu", held);
    cr_assert(after.arena >= after.uordblks + after.fordblks);
    free(blocks[0]);
    free(blocks[1]);
}

Test(family, mallopt_is_accepted)
{
    cr_assert(mallopt(M_ARENA_MAX, 1) == 1 && mallopt(M_MMAP_THRESHOLD, 1 << 20) == 1);
}
#endif
