#include "region.h"

static size_t live(const snug_pool *pool)
{
    return snug_pool_get_stats(pool).live_slots;
}

Test(pool, slots_are_aligned_and_exactly_the_rounded_size_apart)
{
    const struct {
        size_t align, size, stride;
    } cases[] = {{1, 0, sizeof(void *)},
                 {1, 3, sizeof(void *)},
                 {1, 13, 13},
                 {8, 24, 24},
                 {16, 0, 16},
                 {64, 65, 128},
                 {4096, 100, 4096},
                 {4096, 8193, 12288},
                 {2 * MIB, 1, 2 * MIB}};
    bool packed = !under_checker();
    for (size_t i = 0; i < COUNT(cases); i++) {
        snug_pool *pool =
            snug_pool_create(cases[i].align, cases[i].size, &(snug_pool_options){.reserve = 4});
        cr_assert_eq(snug_pool_get_stats(pool).slot_bytes, cases[i].stride);
        char *first = snug_pool_alloc(pool);
        for (size_t n = 1; n < 4; n++) {
            char *slot = snug_pool_alloc(pool);
            cr_assert(slot && snug_pointer_is_aligned(cases[i].align, slot));
            cr_assert(!packed || slot == first + n * cases[i].stride);
        }
        snug_pool_free(pool, first);
        cr_assert_eq(live(pool), 3);
        snug_pool_destroy(pool);
    }
}

Test(pool, every_chunk_is_aligned_and_nearly_all_slots)
{
    bool packed = !under_checker();
    for (size_t align = 64; align <= 2 * MIB; align *= 8) {
        size_t live_before = snug_stats().live_bytes;
        snug_pool *pool = snug_pool_create(align, align, nullptr);
        size_t count = (packed ? 16 * MIB : MIB) / align + 2;
        for (size_t i = 0; i < count; i++) {
            char *slot = snug_pool_alloc(pool);
            REQUIRE(slot && snug_pointer_is_aligned(align, slot));
            slot[align - 1] = 1;
        }
        snug_pool_stats stats = snug_pool_get_stats(pool);
        cr_assert_eq(stats.live_slots, count);
        cr_assert_leq((stats.total_slots - count) * align, 2 * MIB);
        cr_assert(!packed || stats.held_bytes - stats.total_slots * align < 2 * KIB);
        cr_assert(!packed || stats.held_bytes == snug_stats().live_bytes - live_before);
        snug_pool_destroy(pool);
        cr_assert(!packed || snug_stats().live_bytes == live_before);
    }
}

Test(pool, bad_arguments_are_refused)
{
    static char buffer[1024];
    const size_t bad_aligns[] = {0, 3, 48, SIZE_MAX};
    for (size_t i = 0; i < COUNT(bad_aligns); i++) {
        assert_fails(EINVAL, snug_pool_create(bad_aligns[i], 8, nullptr));
        assert_fails(EINVAL, snug_pool_create_in(buffer, sizeof buffer, bad_aligns[i], 8));
    }
    assert_fails(ENOMEM, snug_pool_create(64, SIZE_MAX - 3, nullptr));
    assert_fails(ENOMEM, snug_pool_create(64, PTRDIFF_MAX, nullptr));
    assert_fails(ENOMEM, snug_pool_create(SIZE_MAX / 2 + 1, 1, nullptr));
    assert_fails(ENOMEM, snug_pool_create(64, 64, &(snug_pool_options){.reserve = SIZE_MAX / 32}));
    assert_fails(ENOMEM, snug_pool_create(8, 8, &(snug_pool_options){.limit = 1, .reserve = 2}));
    assert_fails(ENOMEM, snug_pool_create_in(buffer, sizeof buffer, 64, SIZE_MAX));
    assert_fails(ENOMEM, snug_pool_create_in(buffer, sizeof buffer, 8, sizeof buffer));
    assert_fails(ENOMEM, snug_pool_create_in(buffer, 0, 8, 8));
    assert_fails(ENOMEM, snug_pool_create_in(nullptr, 1024, 8, 8));
    snug_pool_destroy(nullptr);
}

Test(pool, the_limit_is_exact_and_a_full_pool_recovers)
{
    for (size_t limit = 1; limit < 2000; limit = limit * 3 + 1) {
        snug_pool *pool = snug_pool_create(8, 40, &(snug_pool_options){.limit = limit});
        for (int round = 0; round < 2; round++) {
            void *slot = nullptr;
            for (size_t i = 0; i < limit; i++)
                REQUIRE(slot = snug_pool_alloc(pool));
            assert_fails(ENOMEM, snug_pool_alloc(pool));
            assert_fails(ENOMEM, snug_pool_calloc(pool));
            assert_fails(ENOMEM, snug_pool_reserve(pool, limit + 1));
            snug_pool_free(pool, slot);
            cr_assert_eq(snug_pool_alloc(pool), slot);
            snug_pool_reset(pool);
        }
        snug_pool_destroy(pool);
    }
}

Test(pool, reserved_slots_need_no_growth_even_after_a_reset)
{
    snug_pool *pool = SNUG_POOL_CREATE(double, nullptr);
    snug_pool_alloc(pool);
    cr_assert(snug_pool_reserve(pool, 3000) && snug_pool_reserve(pool, 10));
    snug_pool_stats reserved = snug_pool_get_stats(pool);
    cr_assert_geq(reserved.total_slots, 3000);

    for (int round = 0; round < 2; round++) {
        for (size_t i = live(pool); i < reserved.total_slots; i++)
            REQUIRE(snug_pool_alloc(pool));
        cr_assert_eq(live(pool), reserved.total_slots);
        snug_pool_reset(pool);
        cr_assert_eq(live(pool), 0);
        cr_assert_eq(snug_pool_get_stats(pool).held_bytes, reserved.held_bytes);
    }
    snug_pool_destroy(pool);
}

Test(pool, a_reused_slot_is_zeroed_on_request)
{
    snug_pool *pool = snug_pool_create(16, 100, &(snug_pool_options){.limit = 1});
    snug_pool_free(pool, nullptr);
    snug_pool_free(pool, memset(snug_pool_alloc(pool), 0xff, 100));
    snug_pool_free(pool, nullptr);
    cr_assert(bytes_are(snug_pool_calloc(pool), 100, 0));
    snug_pool_destroy(pool);
}

Test(pool, a_buffer_at_any_address_holds_what_it_was_sized_for)
{
    static char memory[SNUG_POOL_BUFFER_SIZE(256, 50, 5) + 256];
    for (size_t offset = 0; offset < 256; offset++) {
        for (size_t align = 1; align <= 256; align *= 4) {
            size_t bytes = SNUG_POOL_BUFFER_SIZE(align, 50, 5), count = 0;
            snug_pool *pool = snug_pool_create_in(memory + offset, bytes, align, 50);
            for (void *slot; (slot = snug_pool_calloc(pool)); count++)
                REQUIRE(snug_pointer_is_aligned(align, slot) &&
                        lies_in(slot, 50, memory + offset, bytes));
            snug_pool_stats stats = snug_pool_get_stats(pool);
            REQUIRE(count >= 5 && count == stats.total_slots && count == stats.live_slots);
            REQUIRE(stats.held_bytes == bytes);
            REQUIRE(snug_pool_reserve(pool, count) && !snug_pool_reserve(pool, count + 1));
            snug_pool_destroy(pool);
        }
    }
}

static void churn(snug_pool *pool, size_t size)
{
    char *slots[500] = {};
    size_t count = 0;
    uint64_t seed = size;
    for (int step = 1; step <= 20000; step++) {
        size_t i = random_below(&seed, COUNT(slots));
        if (slots[i]) {
            REQUIRE(bytes_are(slots[i], size, (int)(i % 128)));
            snug_pool_free(pool, slots[i]);
            slots[i] = nullptr;
            count--;
        } else if ((slots[i] = snug_pool_alloc(pool))) {
            memset(slots[i], (int)(i % 128), size);
            count++;
        }
        if (step % 3000 == 0) {
            cr_assert_eq(live(pool), count);
            snug_pool_reset(pool);
            memset(slots, 0, sizeof slots);
            count = 0;
        }
    }
    snug_pool_destroy(pool);
}

Test(pool, random_use_agrees_with_a_model)
{
    static char buffer[4096];
    churn(snug_pool_create(1, 9, nullptr), 9);
    churn(snug_pool_create(64, 200, nullptr), 200);
    churn(snug_pool_create_in(buffer + 1, sizeof buffer - 1, 2, 21), 21);
}

Test(pool, freeing_a_slot_twice_running_stops, .signal = SIGABRT)
{
    snug_pool *pool = snug_pool_create(8, 8, nullptr);
    void *slot = snug_pool_alloc(pool);
    snug_pool_free(pool, slot);
    snug_pool_free(pool, slot);
}

Test(pool, statistics_find_an_older_double_free, .signal = SIGABRT)
{
    snug_pool *pool = snug_pool_create(8, 8, nullptr);
    void *first = snug_pool_alloc(pool), *second = snug_pool_alloc(pool);
    snug_pool_free(pool, first);
    snug_pool_free(pool, second);
    snug_pool_free(pool, first);
    snug_pool_get_stats(pool);
}

Test(pool, freeing_another_buffers_slot_stops, .signal = SIGABRT)
{
    static char buffers[2][512];
    snug_pool *pool = snug_pool_create_in(buffers[0], 512, 8, 8);
    snug_pool_free(pool, snug_pool_alloc(snug_pool_create_in(buffers[1], 512, 8, 8)));
}
