/* Arenas: blocks, buffers, marks, resizing and copies. */
#include "region.h"

static snug_arena *arena;

static void create(void)
{
    arena = snug_arena_create(nullptr);
    cr_assert_not_null(arena);
}

static void destroy(void)
{
    snug_arena_destroy(arena);
}

#define ArenaTest(name) Test(arena, name, .init = create, .fini = destroy)

static size_t asked(void)
{
    return snug_arena_get_stats(arena).asked_bytes;
}

ArenaTest(blocks_are_packed_at_multiples_of_16)
{
    for (size_t size = 0; size <= 100; size++) {
        snug_arena_reset(arena);
        char *first = snug_arena_alloc(arena, size), *second = snug_arena_alloc(arena, 1);
        cr_assert(snug_pointer_is_aligned(16, first));
        cr_assert_eq((size_t)(second - first), (size ? (size + 15) / 16 * 16 : 16) + checker_gap());
    }
}

ArenaTest(small_alignments_still_get_16)
{
    for (size_t align = 1; align < 16; align *= 2)
        cr_assert(snug_pointer_is_aligned(16, snug_arena_aligned_alloc(arena, align, 3)));
}

ArenaTest(bad_requests_fail_and_change_nothing)
{
    char *first = snug_arena_alloc(arena, 16);
    snug_arena_stats before = snug_arena_get_stats(arena);

    const size_t bad_aligns[] = {0, 3, 12, 24, 4097, SIZE_MAX};
    for (size_t i = 0; i < COUNT(bad_aligns); i++) {
        assert_fails(EINVAL, snug_arena_aligned_alloc(arena, bad_aligns[i], 1));
        assert_fails(EINVAL, snug_arena_aligned_calloc(arena, bad_aligns[i], 1, 1));
        assert_fails(EINVAL, snug_arena_aligned_realloc(arena, first, 16, bad_aligns[i], 32));
    }
    for (size_t less = 0; less < 80; less++) {
        assert_fails(ENOMEM, snug_arena_alloc(arena, SIZE_MAX - less));
        assert_fails(ENOMEM, snug_arena_aligned_alloc(arena, 64, SIZE_MAX - less));
        assert_fails(ENOMEM, snug_arena_aligned_alloc(arena, 4096, PTRDIFF_MAX - less));
        assert_fails(ENOMEM, snug_arena_realloc(arena, first, 16, SIZE_MAX - less));
    }
    assert_fails(ENOMEM, snug_arena_aligned_alloc(arena, SIZE_MAX / 2 + 1, SIZE_MAX / 2));
    assert_fails(ENOMEM, snug_arena_calloc(arena, SIZE_MAX / 2 + 2, 2));
    assert_fails(ENOMEM, SNUG_ARENA_ARRAY(arena, uint64_t, SIZE_MAX / 8 + 2));
    assert_fails(ENOMEM, SNUG_ARENA_ARRAY_ZEROED(arena, uint64_t, SIZE_MAX / 8 + 2));

    snug_arena_stats after = snug_arena_get_stats(arena);
    cr_assert_eq(memcmp(&before, &after, sizeof before), 0);
    cr_assert_eq((char *)snug_arena_alloc(arena, 1), first + 16 + checker_gap());
}

ArenaTest(typed_and_zeroed_forms)
{
    struct line {
        alignas(256) char bytes[256];
    };
    memset(snug_arena_alloc(arena, 4000), 0xff, 4000);
    snug_arena_reset(arena);

    cr_assert(bytes_are(snug_arena_calloc(arena, 7, 3), 21, 0));
    void *lines[] = {SNUG_ARENA_NEW_ZEROED(arena, struct line),
                     SNUG_ARENA_ARRAY_ZEROED(arena, struct line, 3),
                     SNUG_ARENA_NEW(arena, struct line), SNUG_ARENA_ARRAY(arena, struct line, 2)};
    for (size_t i = 0; i < COUNT(lines); i++)
        cr_assert(lines[i] && snug_pointer_is_aligned(256, lines[i]));
    cr_assert(bytes_are(lines[0], 256, 0) && bytes_are(lines[1], 768, 0));
    cr_assert_eq(asked(), 21 + 7 * 256);
}

ArenaTest(copies)
{
    const char unterminated[3] = {'a', 'b', 'c'};
    cr_assert_str_eq(snug_arena_strdup(arena, ""), "");
    cr_assert_str_eq(snug_arena_strdup(arena, "sixteen letters."), "sixteen letters.");
    cr_assert_str_eq(snug_arena_strndup(arena, unterminated, 3), "abc");
    cr_assert_str_eq(snug_arena_strndup(arena, "ab", SIZE_MAX), "ab");
    cr_assert_eq(memcmp(snug_arena_memdup(arena, "a\0b", 3), "a\0b", 3), 0);
    cr_assert_not_null(snug_arena_memdup(arena, nullptr, 0));
    cr_assert_eq(asked(), 1 + 17 + 4 + 3 + 3);
}

ArenaTest(formatted_strings_of_every_length)
{
    for (int width = 1; width < 100000; width += width < 300 ? 1 : width) {
        size_t before = asked();
        const char *text = snug_arena_printf(arena, "%*d%s", width, 7, "!");
        cr_assert(bytes_are(text, (size_t)width - 1, ' '));
        cr_assert_str_eq(text + width - 1, "7!");
        cr_assert_eq(asked() - before, (size_t)width + 2);
    }
    assert_fails(EILSEQ, snug_arena_printf(arena, "%ls", L"\xd800"));
}

ArenaTest(only_the_last_block_grows_past_its_rounding)
{
    char *first = snug_arena_alloc(arena, 20), *last = snug_arena_alloc(arena, 20);
    cr_assert(snug_arena_resize(arena, first, 20, 32));
    cr_assert_not(snug_arena_resize(arena, first, 32, 33));
    cr_assert(snug_arena_resize(arena, first, 32, 5));
    cr_assert(snug_arena_resize(arena, last, 20, 1000));
    memset(last, 1, 1000);
    cr_assert_not(snug_arena_resize(arena, last, 1000, 5000));
    cr_assert_not(snug_arena_resize(arena, last, 1000, SIZE_MAX));
    cr_assert_not(snug_arena_resize(arena, nullptr, 0, 1));
    cr_assert_eq(asked(), 1005);

    cr_assert(snug_arena_resize(arena, last, 1000, 40));
    cr_assert_eq((char *)snug_arena_alloc(arena, 1), last + 48 + checker_gap());
    cr_assert_eq(asked(), 46);
}

ArenaTest(realloc_keeps_contents_and_meets_a_new_alignment)
{
    snug_arena_aligned_alloc(arena, 1024, 16);
    char *text = snug_arena_realloc(arena, nullptr, 0, 4);
    memcpy(text, "abc", 4);
    cr_assert_eq(snug_arena_realloc(arena, text, 4, 100), text);
    char *moved = snug_arena_aligned_realloc(arena, text, 100, 1024, 4);
    cr_assert(snug_pointer_is_aligned(1024, moved));
    cr_assert_str_eq(moved, "abc");
}

ArenaTest(growing_in_small_steps_is_linear)
{
    const size_t step = 4 * KIB, final = 8 * MIB;
    size_t copied = 0;
    char *block = nullptr;
    for (size_t size = 0; size < final; size += step) {
        char *grown = snug_arena_realloc(arena, block, size, size + step);
        REQUIRE(grown);
        copied += grown == block ? 0 : size;
        block = grown;
        block[size] = (char)(size / step);
    }
    for (size_t size = 0; size < final; size += step)
        cr_assert_eq(block[size], (char)(size / step));
    cr_assert_lt(copied, 3 * final);
    cr_assert_lt(snug_arena_get_stats(arena).held_bytes, 5 * final);
}

ArenaTest(marks_nest_across_chunks_and_can_be_reused)
{
    const char *kept = snug_arena_strdup(arena, "kept");
    snug_mark outer = snug_arena_mark(arena);
    void *after_outer = snug_arena_alloc(arena, 3000);
    snug_arena_alloc(arena, 3000);
    snug_mark inner = snug_arena_mark(arena);
    void *after_inner = snug_arena_alloc(arena, 1);

    for (int round = 0; round < 3; round++) {
        snug_arena_alloc(arena, MIB);
        for (int i = 0; i < 100; i++)
            snug_arena_alloc(arena, 1000);
        snug_arena_rewind(arena, inner);
        cr_assert_eq(asked(), 6005);
        cr_assert_eq(snug_arena_alloc(arena, 1), after_inner);
    }
    snug_arena_rewind(arena, outer);
    cr_assert_eq(asked(), 5);
    cr_assert_eq(snug_arena_alloc(arena, 1), after_outer);
    cr_assert_str_eq(kept, "kept");
}

ArenaTest(a_mark_survives_the_shrinking_of_the_block_before_it)
{
    char *block = snug_arena_alloc(arena, 1000);
    snug_mark mark = snug_arena_mark(arena);
    cr_assert(snug_arena_resize(arena, block, 1000, 10));
    snug_arena_rewind(arena, mark);
    cr_assert_geq((char *)snug_arena_alloc(arena, 1), block + 16);
}

Test(arena, rewinding_to_a_chunk_that_is_gone_stops, .init = create, .signal = SIGABRT)
{
    snug_arena_alloc(arena, 10000);
    snug_mark mark = snug_arena_mark(arena);
    snug_arena_reset(arena);
    snug_arena_rewind(arena, mark);
}

Test(arena, rewinding_to_another_arenas_mark_stops, .init = create, .signal = SIGABRT)
{
    snug_arena_rewind(arena, snug_arena_mark(snug_arena_create(nullptr)));
}

Test(arena, a_buffer_at_any_address_is_filled_and_never_left)
{
    static alignas(256) char memory[2048];
    const size_t bytes = 1001;
    for (size_t offset = 1; offset <= 64; offset++) {
        for (size_t align = 16; align <= 256; align *= 4) {
            memset(memory, 0x5a, sizeof memory);
            arena = snug_arena_create_in(memory + offset, bytes);
            char *start = snug_arena_alloc(arena, 16), *end = start + 16, *block;
            size_t count = 0;
            for (errno = 0; (block = snug_arena_aligned_alloc(arena, align, 9)); count++) {
                cr_assert(snug_pointer_is_aligned(align, block) && block >= end);
                memset(block, 0, 9);
                end = block + 16;
            }
            cr_assert_eq(errno, ENOMEM);
            snug_arena_stats stats = snug_arena_get_stats(arena);
            cr_assert_eq(stats.asked_bytes, 16 + count * 9);
            cr_assert_eq(stats.asked_bytes + stats.padding_bytes, (size_t)(end - start));
            cr_assert_eq(stats.held_bytes, bytes);

            snug_arena_reset(arena);
            block = snug_arena_alloc(arena, bytes - SNUG_ARENA_OVERHEAD);
            cr_assert(block == start &&
                      lies_in(start, (size_t)(end - start), memory + offset, bytes));
            cr_assert(bytes_are(memory, offset, 0x5a));
            cr_assert(bytes_are(memory + offset + bytes, sizeof memory - offset - bytes, 0x5a));
            snug_arena_destroy(arena);
        }
    }
}

Test(arena, a_buffer_that_is_too_small_is_refused)
{
    static char memory[256];
    assert_fails(ENOMEM, snug_arena_create_in(nullptr, 1000));
    assert_fails(ENOMEM, snug_arena_create_in(memory, SIZE_MAX));
    for (size_t bytes = 0; bytes < sizeof memory - 3; bytes++) {
        arena = snug_arena_create_in(memory + 3, bytes);
        cr_assert(arena ? lies_in(snug_arena_alloc(arena, 16), 16, memory + 3, bytes)
                        : errno == ENOMEM && bytes < SNUG_ARENA_OVERHEAD + 16);
        snug_arena_destroy(arena);
    }
}
