/* Multi-array blocks and access counting. */
#include "support/support.h"
#include <criterion/criterion.h>
#include <errno.h>
#include <snug/align.h>
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/layout.h>
#include <string.h>

static const snug_part mesh[] = {
    SNUG_PART(char[10], 1),
    SNUG_ALIGNED_PART(64, float, 9),
    SNUG_PART(uint32_t, 0),
    SNUG_PART(uint16_t, 3),
};

static void expect_mesh(const char *block, void **starts)
{
    cr_assert_not_null(block);
    cr_expect(snug_pointer_is_aligned(64, block));
    cr_expect(starts[0] == block && starts[1] == block + 64);
    cr_expect(starts[2] == block + 100 && starts[3] == block + 100);
}

Test(block, plan)
{
    snug_block block;
    size_t offsets[4];
    cr_assert(snug_block_plan(mesh, 4, &block, offsets));
    cr_expect(block.align == 64 && block.size == 106);
    cr_expect(offsets[0] == 0 && offsets[1] == 64 && offsets[2] == 100 && offsets[3] == 100);
    cr_assert(snug_block_plan(nullptr, 0, &block, nullptr));
    cr_expect(block.align == 1 && block.size == 0);
}

Test(block, from_the_heap)
{
    void *starts[4];
    char *block = snug_block_alloc(mesh, 4, starts);
    expect_mesh(block, starts);
    cr_expect_eq(snug_size(block), 128);
    memset(block, 1, 106);
    snug_free(block);

    block = snug_block_calloc(mesh, 4, starts);
    expect_mesh(block, starts);
    cr_expect(bytes_are(block, 106, 0));
    snug_free(block);
}

Test(block, from_an_arena_until_it_is_full)
{
    char buffer[1024];
    snug_arena *arena = snug_arena_create_in(buffer + 1, sizeof buffer - 1);
    void *starts[4];
    char *block = snug_arena_block_alloc(arena, mesh, 4, starts);
    expect_mesh(block, starts);
    cr_expect_null(snug_arena_block_alloc(arena, &(snug_part){1, 1, 1024}, 1, starts));
    cr_expect_eq(errno, ENOMEM);
    expect_mesh(block, starts);
    snug_arena_destroy(arena);
}

Test(block, a_refused_plan_writes_nothing)
{
    static const struct {
        snug_part parts[2];
        int cause;
    } cases[] = {
        {{{1, 1, 1}, {24, 1, 1}}, EINVAL},
        {{{1, 1, 1}, {0, 1, 1}}, EINVAL},
        {{{1, 1, 1}, {1, SIZE_MAX / 2 + 1, 2}}, ENOMEM},
        {{{1, 1, 2}, {1, 1, SIZE_MAX}}, ENOMEM},
        {{{1, 1, PTRDIFF_MAX}, {1, 1, 1}}, ENOMEM},
        {{{1, 1, PTRDIFF_MAX}, {2, 0, 1}}, ENOMEM},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        snug_block block = {7, 7};
        size_t offsets[2] = {7, 7};
        void *starts[2] = {&block, &block};
        cr_expect_not(snug_block_plan(cases[i].parts, 2, &block, offsets));
        cr_expect(errno == cases[i].cause && block.size == 7 && offsets[0] == 7);
        errno = 0;
        cr_expect_null(snug_block_alloc(cases[i].parts, 2, starts));
        cr_expect(errno == cases[i].cause && starts[0] == &block);
    }
}

Test(access, equals_counting_byte_by_byte)
{
    cr_expect_eq(snug_access_count(2, 0x11, 2), 2);
    for (uint64_t width = 1; width <= 9; width++)
        for (uint64_t address = 0; address < 20; address++)
            for (uint64_t size = 0, touched = 0; size < 30; size++) {
                REQUIRE(snug_access_count(width, address, size) == touched);
                touched += size == 0 || (address + size) % width == 0;
            }
}

Test(access, extremes)
{
    cr_expect_eq(snug_access_count(0, 5, 5), 0);
    cr_expect_eq(snug_access_count(1, UINT64_MAX, UINT64_MAX), UINT64_MAX);
    cr_expect_eq(snug_access_count(64, UINT64_MAX - 63, 64), 1);
    cr_expect_eq(snug_access_count(64, 63, UINT64_MAX), (UINT64_C(1) << 58) + 1);
}
