/* Arenas on the heap: chunks, limits and what a reset keeps. */
#include "region.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t held(const snug_arena *arena)
{
    return snug_arena_get_stats(arena).held_bytes;
}

static void fill(snug_arena *arena, size_t bytes)
{
    for (size_t i = 0; i < bytes / 2000; i++)
        cr_assert_not_null(snug_arena_alloc(arena, 2000));
}

Test(arena_growth, over_aligned_requests_at_every_chunk_boundary)
{
    /* Chunks of 256, 512 and 1024 bytes, left with every amount of room. */
    for (size_t blocks = 0; blocks <= 1792 / 16; blocks++) {
        for (size_t align = 32; align <= 2 * MIB; align *= align < 512 ? 2 : 8) {
            const size_t sizes[] = {0, 17, align, align + 1};
            for (size_t i = 0; i < COUNT(sizes); i++) {
                snug_arena *arena = snug_arena_create(&(snug_arena_options){.first_chunk = 256});
                for (size_t block = 0; block < blocks; block++)
                    snug_arena_alloc(arena, 16);
                snug_arena_stats before = snug_arena_get_stats(arena);

                char *block = snug_arena_aligned_alloc(arena, align, sizes[i]);
                REQUIRE(block && snug_pointer_is_aligned(align, block));
                if (sizes[i] > 0)
                    block[0] = block[sizes[i] - 1] = 1;
                snug_arena_stats after = snug_arena_get_stats(arena);
                REQUIRE(after.asked_bytes == blocks * 16 + sizes[i]);
                REQUIRE(after.padding_bytes - before.padding_bytes <= align + 16 + checker_gap());
                REQUIRE(after.asked_bytes + after.padding_bytes < after.held_bytes);
                REQUIRE(!lies_in(snug_arena_alloc(arena, 1), 1, block, sizes[i]));
                snug_arena_destroy(arena);
            }
        }
    }
}

Test(arena_growth, the_first_chunk_has_the_size_asked_for)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.first_chunk = MIB});
    size_t before = held(arena);
    cr_assert(before >= MIB && before < MIB + KIB);
    cr_assert_not_null(snug_arena_alloc(arena, MIB - 2 * checker_gap()));
    cr_assert_eq(held(arena), before);
    snug_arena_destroy(arena);
    assert_fails(ENOMEM, snug_arena_create(&(snug_arena_options){.first_chunk = SIZE_MAX}));
}

Test(arena_growth, chunks_stop_doubling)
{
    snug_arena *arena = snug_arena_create(nullptr);
    size_t biggest_step = 0;
    for (size_t before; (before = held(arena)) < 32 * MIB;) {
        snug_arena_alloc(arena, 8000);
        biggest_step = held(arena) - before > biggest_step ? held(arena) - before : biggest_step;
    }
    cr_assert(biggest_step >= 2 * MIB && biggest_step < 2 * MIB + KIB);
    snug_arena_destroy(arena);
}

Test(arena_growth, a_big_request_disturbs_no_other_chunk)
{
    snug_arena *plain = snug_arena_create(nullptr), *arena = snug_arena_create(nullptr);
    char *small = snug_arena_alloc(arena, 16);
    cr_assert_not_null(snug_arena_aligned_alloc(arena, 2 * MIB, 16 * MIB));
    size_t extra = held(arena) - held(plain);
    cr_assert_lt(extra, (under_checker() ? 20 : 16) * MIB + KIB);
    cr_assert_eq((char *)snug_arena_alloc(arena, 16), small + 16 + checker_gap());

    snug_arena_alloc(plain, 16);
    snug_arena_alloc(plain, 16);
    fill(plain, 100 * KIB);
    fill(arena, 100 * KIB);
    cr_assert_eq(held(arena) - held(plain), extra);
    snug_arena_destroy(plain);
    snug_arena_destroy(arena);
}

Test(arena_growth, the_limit_counts_every_byte_taken_from_the_heap)
{
    bool exact = !under_checker();
    uint64_t seed = 1;
    for (size_t limit = 1; limit < 4 * MIB; limit += limit / 2 + 1) {
        size_t live_before = snug_stats().live_bytes;
        snug_arena *arena = snug_arena_create(&(snug_arena_options){.limit = limit});
        if (!arena) {
            cr_assert(errno == ENOMEM && limit < 256);
            continue;
        }
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 50; i++)
                snug_arena_aligned_alloc(arena, (size_t)1 << random_below(&seed, 14),
                                         random_size(&seed, limit));
            while (snug_arena_alloc(arena, limit / 200))
                continue;
            cr_assert_eq(errno, ENOMEM);
            cr_assert_leq(held(arena), limit);
            cr_assert_geq(held(arena) + limit / 100 + 256, limit);
            cr_assert(!exact || snug_stats().live_bytes - live_before == held(arena));
            snug_arena_reset(arena);
        }
        snug_arena_destroy(arena);
        cr_assert(!exact || snug_stats().live_bytes == live_before);
    }
}

Test(arena_growth, kept_chunks_make_way_for_a_request_within_the_limit)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.limit = MIB});
    fill(arena, 900 * KIB);
    snug_arena_reset(arena);
    cr_assert_not_null(snug_arena_alloc(arena, 900 * KIB));
    snug_arena_destroy(arena);
}

Test(arena_growth, a_reset_keeps_no_more_than_it_may)
{
    const struct {
        size_t keep, least, most;
    } cases[] = {{0, 6 * MIB, 8 * MIB},
                 {100 * KIB, 50 * KIB, 100 * KIB},
                 {SNUG_ARENA_KEEP_FIRST, 4 * KIB, 5 * KIB},
                 {SNUG_ARENA_KEEP_ALL, 32 * MIB, 35 * MIB}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        snug_arena *arena = snug_arena_create(&(snug_arena_options){.keep = cases[i].keep});
        snug_arena_alloc(arena, 20 * MIB);
        fill(arena, 12 * MIB);
        snug_arena_reset(arena);
        snug_arena_stats stats = snug_arena_get_stats(arena);
        cr_assert(stats.held_bytes >= cases[i].least && stats.held_bytes <= cases[i].most);
        cr_assert(stats.asked_bytes == 0 && stats.padding_bytes == 0);
        snug_arena_destroy(arena);
    }
}

Test(arena_growth, a_warm_arena_asks_the_heap_for_nothing)
{
    snug_arena *arena = snug_arena_create(nullptr);
    size_t warm = 0;
    for (int round = 0; round < 4; round++) {
        uint64_t seed = 2;
        for (int i = 0; i < 200; i++) {
            snug_arena_aligned_alloc(arena, (size_t)1 << random_below(&seed, 16),
                                     random_size(&seed, 100 * KIB));
            cr_assert(round == 0 || held(arena) == warm);
        }
        warm = held(arena);
        snug_arena_reset(arena);
        cr_assert_eq(held(arena), warm);
    }
    snug_arena_destroy(arena);
}

Test(arena_growth, a_warm_arena_reuses_the_chunk_of_a_block_near_its_alignment)
{
    for (size_t size = 60 * KIB; size < 80 * KIB; size += KIB) {
        snug_arena *arena = snug_arena_create(nullptr);
        void *block = snug_arena_aligned_alloc(arena, 64 * KIB, size);
        snug_arena_reset(arena);
        cr_assert_eq(snug_arena_aligned_alloc(arena, 64 * KIB, size), block);
        snug_arena_destroy(arena);
    }
}

Test(arena_growth, blocks_left_untouched_stay_out_of_memory)
{
    snug_arena *arena = snug_arena_create(nullptr);
    unsigned char resident = 0;
    /* Until its chunks are full size, the arena would give each such block a chunk of its own. */
    fill(arena, 3 * MIB);
    for (size_t i = 0; i < 200; i++) {
        char *block = snug_arena_alloc(arena, 256 * KIB);
        block[0] = 1;
        void *middle = snug_pointer_align_down((size_t)getpagesize(), block + 128 * KIB);
        cr_assert(under_checker() || (mincore(middle, 1, &resident) == 0 && !(resident & 1)));
    }
    snug_arena_destroy(arena);
}

Test(arena_growth, a_kept_arena_holds_a_small_multiple_of_its_largest_round)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.keep = SNUG_ARENA_KEEP_ALL});
    uint64_t seed = 1;
    size_t largest = 0;
    for (int round = 0; round < (under_checker() ? 30 : 1000); round++) {
        for (int i = 0; i < 30; i++)
            REQUIRE(snug_arena_alloc(arena, KIB * random_size(&seed, 1024)));
        size_t asked = snug_arena_get_stats(arena).asked_bytes;
        largest = asked > largest ? asked : largest;
        REQUIRE(held(arena) < 3 * largest);
        snug_arena_reset(arena);
    }
    snug_arena_destroy(arena);
}

/* Each step asks for `spare` bytes too many, and then trims them. */
static void grow_in_turn(snug_arena *arena, size_t count, size_t step, size_t spare, size_t final)
{
    char *buffers[300] = {};
    size_t copied = 0, others = 0;
    for (size_t size = 0; size < final; size += step) {
        for (size_t i = 0; i < count; i++, others += 16 + checker_gap()) {
            char *grown = snug_arena_realloc(arena, buffers[i], size, size + step + spare);
            REQUIRE(grown && snug_arena_resize(arena, grown, size + step + spare, size + step));
            copied += grown == buffers[i] ? 0 : size;
            buffers[i] = grown;
            memset(grown + size, (int)(i % 128), step);
            memset(snug_arena_alloc(arena, 16), 0xff, 16);
        }
    }
    for (size_t i = 0; i < count; i++)
        cr_assert(bytes_are(buffers[i], final, (int)(i % 128)));
    snug_arena_stats stats = snug_arena_get_stats(arena);
    cr_assert_eq(stats.asked_bytes, copied + count * (final + final / step * 16));
    cr_assert_lt(copied, 3 * count * final);
    cr_assert_lt(stats.asked_bytes + stats.padding_bytes, others + 5 * count * final);
    snug_arena_destroy(arena);
}

Test(arena_growth, buffers_that_grow_in_turn_take_linear_time_and_memory)
{
    static char buffer[MIB];
    grow_in_turn(snug_arena_create(nullptr), 2, KIB, 0, 512 * KIB);
    grow_in_turn(snug_arena_create(nullptr), under_checker() ? 10 : 300, 40, 0, 4000);
    grow_in_turn(snug_arena_create(nullptr), 3, 100, 200, 50000);
    grow_in_turn(snug_arena_create_in(buffer, sizeof buffer), 5, 64, 0, 32 * KIB);
}

Test(arena_growth, a_rewind_forgets_newer_rooms_and_keeps_older_ones)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.first_chunk = MIB});
    char *blocks[40];
    snug_mark mark = snug_arena_mark(arena);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        mark = i == 3 ? snug_arena_mark(arena) : mark;
        blocks[i] = snug_arena_alloc(arena, 400);
        snug_arena_alloc(arena, 1);
        blocks[i] = snug_arena_realloc(arena, blocks[i], 400, 416);
    }
    snug_arena_rewind(arena, mark);
    for (char *last = snug_arena_alloc(arena, 16); last <= blocks[COUNT(blocks) - 1];) {
        char *block = last;
        last = snug_arena_alloc(arena, 16);
        REQUIRE(!snug_arena_resize(arena, block, 16, 17));
    }
    for (size_t i = 0; i < 3; i++)
        cr_assert(snug_arena_resize(arena, blocks[i], 416, 800) &&
                  !snug_arena_resize(arena, blocks[i], 800, 801));
    snug_arena_destroy(arena);
}

/* The bytes that it takes to move a buffer of 400 by a small step. */
static size_t cost_of_a_room(snug_arena *arena)
{
    char *block = snug_arena_alloc(arena, 400);
    snug_arena_alloc(arena, 1);
    size_t before = snug_arena_get_stats(arena).padding_bytes;
    REQUIRE(snug_arena_realloc(arena, block, 400, 416) > (void *)block);
    return snug_arena_get_stats(arena).padding_bytes - before;
}

/* Otherwise a loop that marks, grows a buffer and rewinds could pay for the dearest every time. */
Test(arena_growth, a_room_costs_the_same_however_many_there_are)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.first_chunk = MIB});
    size_t first = cost_of_a_room(arena);
    for (int i = 0; i < 300; i++)
        cr_assert_eq(cost_of_a_room(arena), first);
    snug_arena_destroy(arena);
}

Test(arena_growth, no_region_block_is_taken_for_a_heap_block)
{
    for (size_t align = 8; align <= 2 * MIB; align *= 4) {
        snug_arena *arena = snug_arena_create(nullptr);
        snug_pool *pool = snug_pool_create(align, 24, nullptr);
        snug_zone *zone = snug_zone_create(0);
        for (size_t size = 16; size <= MIB; size *= 2) {
            void *blocks[] = {snug_arena_aligned_alloc(arena, align, size), snug_pool_alloc(pool),
                              snug_zone_aligned_alloc(zone, align, size)};
            for (size_t i = 0; i < COUNT(blocks); i++)
                cr_assert(blocks[i] && snug_size(blocks[i]) == 0);
        }
        snug_arena_destroy(arena);
        snug_pool_destroy(pool);
        snug_zone_destroy(zone);
    }
}

Test(arena_growth, nor_is_one_in_a_first_chunk_of_any_size)
{
    for (size_t size = 16; size < 10 * KIB; size += 48) {
        size_t align = snug_alignment_of(size);
        snug_arena *arena = snug_arena_create(&(snug_arena_options){.first_chunk = size});
        snug_pool *pool = snug_pool_create(align, size, &(snug_pool_options){.limit = 1});
        char *block = snug_arena_alloc(arena, 1), *slot = snug_pool_alloc(pool);
        REQUIRE(block && slot && snug_pointer_is_aligned(align, slot));
        cr_assert(snug_size(block) == 0 && snug_size(slot) == 0);
        void *neighbour = memset(snug_malloc(size), 1, size);
        memset(slot, 2, size);
        cr_assert(snug_size(neighbour) >= size && bytes_are(neighbour, size, 1));
        snug_free(neighbour);
        snug_arena_destroy(arena);
        snug_pool_destroy(pool);
    }
    cr_assert(snug_check());
}

Test(arena_growth, freeing_an_arenas_first_block_to_the_heap_stops, .signal = SIGABRT)
{
    snug_free(snug_arena_alloc(snug_arena_create(nullptr), 40));
}

struct model {
    snug_arena *arena;
    uint64_t seed;
    struct block {
        char *bytes;
        size_t size;
    } blocks[512];
    size_t count, asked;
};

static void add_block(struct model *model)
{
    size_t align = (size_t)1 << random_below(&model->seed, 16);
    size_t size = random_size(&model->seed, 64 * KIB) - 1;
    char *bytes = snug_arena_aligned_alloc(model->arena, align, size);
    if (!bytes)
        return;
    REQUIRE(snug_pointer_is_aligned(align, bytes));
    size_t resized = random_size(&model->seed, 2 * size + 1);
    if (random_below(&model->seed, 2) && snug_arena_resize(model->arena, bytes, size, resized))
        size = resized;
    memset(bytes, (int)(model->count % 128), size);
    model->blocks[model->count++] = (struct block){bytes, size};
    model->asked += size;
}

static void run_scope(struct model *model, int depth)
{
    snug_mark mark = snug_arena_mark(model->arena);
    size_t count = model->count, asked = model->asked;
    for (int step = 0; step < 12; step++) {
        if (depth < 6 && random_below(&model->seed, 10) == 0)
            run_scope(model, depth + 1);
        else
            add_block(model);
        REQUIRE(snug_arena_get_stats(model->arena).asked_bytes == model->asked);
    }
    for (size_t i = count; i < model->count; i++)
        REQUIRE(bytes_are(model->blocks[i].bytes, model->blocks[i].size, (int)(i % 128)));
    snug_arena_rewind(model->arena, mark);
    model->count = count;
    model->asked = asked;
}

static void run_model(snug_arena *arena, uint64_t seed)
{
    struct model model = {.arena = arena, .seed = seed};
    for (int round = 0; round < 30; round++)
        run_scope(&model, 0);
    cr_assert_eq(snug_arena_get_stats(arena).padding_bytes, 0);
    snug_arena_destroy(arena);
}

Test(arena_growth, random_nested_scopes_agree_with_a_model)
{
    static char buffer[100 * KIB];
    const snug_arena_options frugal = {.first_chunk = 1, .keep = SNUG_ARENA_KEEP_FIRST};
    run_model(snug_arena_create(nullptr), 1);
    run_model(snug_arena_create(&frugal), 2);
    run_model(snug_arena_create(&(snug_arena_options){.limit = 150 * KIB}), 3);
    run_model(snug_arena_create_in(buffer + 1, sizeof buffer - 1), 4);
}
