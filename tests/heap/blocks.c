/* What each call does to one block, at a size from every tier of the heap. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <snug.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const size_t sizes[] = {1, 48, 1024, 1025, 9000, 70000, 600 * KIB, 3 * MIB + 1};

static unsigned char *filled(size_t align, size_t size, int value)
{
    unsigned char *block = snug_aligned_alloc(align, size);
    cr_assert(block != nullptr);
    return memset(block, value, snug_size(block));
}

Test(blocks, size_zero_gets_a_block_of_its_own)
{
    void *blocks[] = {snug_malloc(0), snug_calloc(0, 8), snug_calloc(SIZE_MAX, 0),
                      snug_realloc(nullptr, 0), snug_aligned_alloc(16, 0)};
    for (size_t i = 0; i < COUNT(blocks); i++)
        cr_assert(snug_size(blocks[i]) == 16, "call %zu", i);
    cr_assert(snug_stats().live_bytes == 16 * COUNT(blocks));
}

Test(blocks, calloc_clears_memory_that_was_used)
{
    for (size_t align = 16; align <= MIB; align *= 16) {
        for (size_t i = 0; i < COUNT(sizes); i++) {
            for (int trimmed = 0; trimmed < 2; trimmed++) {
                snug_free(filled(align, sizes[i], 0xa5));
                if (trimmed)
                    snug_trim();
                void *block = snug_aligned_calloc(align, sizes[i], 1);
                cr_assert(block != nullptr && (uintptr_t)block % align == 0);
                cr_assert(bytes_are(block, snug_size(block), 0), "%zu at %zu", sizes[i], align);
                snug_free(block);
            }
        }
    }
}

/* madvise refuses locked pages, so giving them back does not zero them. */
Test(blocks, calloc_clears_memory_that_could_not_be_released)
{
    unsigned char *block = filled(64 * KIB, 2 * MIB, 0xa5);
    cr_assert(mlock(block + MIB, 4 * KIB) == 0, "%s", strerror(errno));
    snug_free(block);
    snug_trim();
    for (int round = 0; round < 64; round++)
        cr_assert(bytes_are(snug_calloc(1, 256 * KIB), 256 * KIB, 0));
    cr_assert(snug_check());
}

Test(blocks, realloc_keeps_the_contents_between_any_two_sizes)
{
    for (size_t from = 0; from < COUNT(sizes); from++) {
        for (size_t to = 0; to < COUNT(sizes); to++) {
            void *block = filled(16, sizes[from], (int)to + 1);
            size_t kept = snug_size(block) < sizes[to] ? snug_size(block) : sizes[to];
            block = snug_realloc(block, sizes[to]);
            cr_assert(snug_size(block) >= sizes[to]);
            cr_assert(bytes_are(block, kept, (int)to + 1), "%zu to %zu", sizes[from], sizes[to]);
            snug_free(block);
        }
    }
    cr_assert(snug_stats().live_bytes == 0);
}

Test(blocks, shrinking_by_realloc_gives_the_room_up)
{
    for (size_t i = 2; i < COUNT(sizes); i++) {
        void *block = snug_realloc(snug_malloc(sizes[i]), 20);
        cr_assert(snug_size(block) <= 64, "%zu left of %zu", snug_size(block), sizes[i]);
        snug_free(block);
    }
}

Test(blocks, realloc_to_zero_frees)
{
    cr_assert(snug_realloc(snug_malloc(100), 0) == nullptr);
    cr_assert(snug_stats().live_bytes == 0);
}

Test(blocks, aligned_realloc_keeps_the_alignment_as_a_block_grows_and_shrinks)
{
    for (size_t align = 32; align <= 8 * MIB; align *= 8) {
        unsigned char *block = snug_aligned_realloc(nullptr, align, 40);
        memset(block, 7, 40);
        size_t size = 40;
        for (int step = 0; step < 24; step++) {
            size = step < 12 ? size * 3 : size / 3;
            block = snug_aligned_realloc(block, align, size);
            cr_assert(block != nullptr && (uintptr_t)block % align == 0, "%zu at %zu", size, align);
            cr_assert(snug_size(block) >= size && bytes_are(block, 40, 7));
        }
        snug_free(block);
    }
}

Test(blocks, aligned_realloc_raises_the_alignment_of_a_block_that_fits)
{
    void *blocks[32];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = filled(16, 48, 9);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        void *block = snug_aligned_realloc(blocks[i], 256, 48);
        cr_assert((uintptr_t)block % 256 == 0 && bytes_are(block, 48, 9));
    }
}

Test(blocks, resize_uses_the_slack_and_always_shrinks)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        void *block = filled(16, sizes[i], 3);
        cr_assert(snug_resize(block, snug_size(block)));
        cr_assert(snug_resize(block, (sizes[i] + 1) / 2));
        cr_assert(snug_size(block) >= sizes[i] / 2 && bytes_are(block, sizes[i] / 2, 3));
        snug_free(block);
    }
    cr_assert(snug_stats().live_bytes == 0);
}

Test(blocks, size_is_zero_for_memory_that_is_not_the_heaps)
{
    static alignas(64) char global[64];
    alignas(64) char local[64];
    void *from_libc = malloc(64);
    void *sealed = mmap(nullptr, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const void *pointers[] = {nullptr, global, local, from_libc, sealed, (void *)-16, (void *)-1};

    for (int warm = 0; warm < 2; warm++) {
        for (size_t i = 0; i < COUNT(pointers); i++)
            cr_assert(snug_size(pointers[i]) == 0, "pointer %zu", i);
        snug_free(snug_malloc(64));
    }
    free(from_libc);
}

Test(blocks, size_is_zero_one_address_bit_away_from_a_block)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        void *block = snug_malloc(sizes[i]);
        for (uintptr_t bit = GIB; bit != 0; bit *= 2)
            cr_assert(snug_size((void *)((uintptr_t)block ^ bit)) == 0, "bit %zx", (size_t)bit);
        snug_free(block);
    }
}

Test(blocks, size_is_zero_inside_a_block)
{
    for (size_t size = 16; size <= 64 * MIB; size += size < 1024 ? 16 : size / 9) {
        char *blocks[] = {snug_malloc(size), snug_malloc(size)};
        for (size_t i = 0; i < COUNT(blocks); i++) {
            size_t given = snug_size(blocks[i]);
            cr_assert(snug_size(blocks[i] + 1) == 0 && snug_size(blocks[i] + given - 1) == 0);
            size_t step = size <= 16 * KIB ? 16 : size <= MIB ? 4 * KIB : 64 * KIB;
            for (size_t offset = step; offset < given; offset += step)
                cr_assert(snug_size(blocks[i] + offset) == 0, "%zu into %zu", offset, given);
            snug_free(blocks[i]);
        }
    }
}

/* The first release starts on a page that was never used. */
Test(blocks, calloc_is_zero_all_around_the_first_pages_to_go_back)
{
    cr_assert(snug_malloc(4 * MIB) != nullptr);
    void *used = filled(256 * KIB, 256 * KIB, 0xa5);
    cr_assert(snug_aligned_alloc(MIB, MIB) != nullptr);
    snug_free(used);
    snug_trim();
    for (int round = 0; round < 64; round++)
        cr_assert(bytes_are(snug_aligned_calloc(4 * KIB, 1, 64 * KIB), 64 * KIB, 0));
}
