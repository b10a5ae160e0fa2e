/* Arenas: deferred cleanups, and starting in a buffer. */
#include "region.h"

static snug_arena *arena;
static char trail[16];

static void note(void *text)
{
    trail[strlen(trail)] = *(const char *)text;
}

static void defer_note(char letter)
{
    cr_assert(snug_arena_defer(arena, note, snug_arena_memdup(arena, &letter, 1)));
    cr_assert_not_null(snug_arena_alloc(arena, 20 * KIB));
}

static void run_in_scopes(void)
{
    memset(trail, 0, sizeof trail);
    defer_note('a');
    snug_mark mark = snug_arena_mark(arena);
    for (int round = 0; round < 2; round++) {
        defer_note('b');
        defer_note('c');
        snug_arena_rewind(arena, mark);
    }
    cr_assert_str_eq(trail, "cbcb");
    cr_assert_eq(snug_arena_get_stats(arena).asked_bytes, 1 + 20 * KIB);
    defer_note('d');
    snug_arena_reset(arena);
    snug_arena_reset(arena);
    cr_assert_str_eq(trail, "cbcbda");
    defer_note('e');
    defer_note('f');
    snug_arena_destroy(arena);
    cr_assert_str_eq(trail, "cbcbdafe");
}

Test(arena_cleanup, cleanups_run_once_and_newest_first)
{
    static char buffer[100 * KIB];
    arena = snug_arena_create(&(snug_arena_options){.keep = SNUG_ARENA_KEEP_FIRST});
    run_in_scopes();
    arena = snug_arena_create_in(buffer, sizeof buffer);
    run_in_scopes();
    arena = snug_arena_create_from(buffer, 30 * KIB, nullptr);
    run_in_scopes();
}

Test(arena_cleanup, a_cleanup_below_its_mark_still_runs)
{
    arena = snug_arena_create(nullptr);
    void *block = snug_arena_alloc(arena, 1000);
    snug_mark mark = snug_arena_mark(arena);
    cr_assert(snug_arena_resize(arena, block, 1000, 1));
    defer_note('a');
    snug_arena_rewind(arena, mark);
    cr_assert_str_eq(trail, "a");
    snug_arena_destroy(arena);
}

static void defer_another(void *data)
{
    note(data);
    defer_note('b');
}

Test(arena_cleanup, a_cleanup_may_use_the_arena)
{
    arena = snug_arena_create(nullptr);
    cr_assert(snug_arena_defer(arena, defer_another, "a"));
    snug_arena_reset(arena);
    cr_assert_str_eq(trail, "ab");
    cr_assert_eq(snug_arena_get_stats(arena).asked_bytes, 0);
    snug_arena_destroy(arena);
}

Test(arena_cleanup, a_refused_cleanup_never_runs)
{
    static char buffer[SNUG_ARENA_OVERHEAD + 64];
    arena = snug_arena_create_in(buffer, sizeof buffer);
    assert_fails(EINVAL, snug_arena_defer(arena, nullptr, nullptr));
    snug_arena_alloc(arena, 64);
    snug_arena_alloc(arena, 16);
    assert_fails(ENOMEM, snug_arena_defer(arena, note, "a"));
    snug_arena_destroy(arena);
    cr_assert_str_eq(trail, "");
}

Test(arena_spill, the_buffer_comes_first_and_costs_the_heap_nothing)
{
    char memory[SNUG_ARENA_SPILL_OVERHEAD + 1024 + 16];
    const size_t bytes = sizeof memory - 16, size = 1024 - 2 * checker_gap();
    const snug_arena_options options = {.limit = 64 * KIB, .keep = SNUG_ARENA_KEEP_FIRST};
    bool exact = !under_checker();
    for (size_t offset = 0; offset < 16; offset++) {
        size_t live_before = snug_stats().live_bytes;
        arena = snug_arena_create_from(memory + offset, bytes, &options);
        for (int round = 0; round < 2; round++) {
            cr_assert(lies_in(snug_arena_alloc(arena, size), size, memory + offset, bytes));
            cr_assert(!exact || snug_stats().live_bytes == live_before);
            size_t count = 0;
            for (void *block; (block = snug_arena_calloc(arena, 1, 500)); count++)
                cr_assert_not(lies_in(block, 1, memory, sizeof memory));
            size_t spilt = snug_arena_get_stats(arena).held_bytes - bytes;
            cr_assert(count > 100 && spilt <= options.limit);
            cr_assert(!exact || snug_stats().live_bytes - live_before == spilt);
            snug_arena_reset(arena);
        }
        snug_arena_alloc(arena, 5000);
        snug_arena_destroy(arena);
        cr_assert(!exact || snug_stats().live_bytes == live_before);
    }
}

Test(arena_spill, a_buffer_of_any_size_will_do)
{
    char memory[400];
    for (size_t bytes = 0; bytes <= sizeof memory; bytes++) {
        arena = snug_arena_create_from(bytes ? memory : nullptr, bytes, nullptr);
        for (int i = 0; i < 20; i++)
            cr_assert_not_null(snug_arena_calloc(arena, 1, 16));
        snug_arena_destroy(arena);
    }
}
