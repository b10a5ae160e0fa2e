/* Pools: giving pages back, and knowing their own slots. */
#include "region.h"

#include <sys/mman.h>
#include <unistd.h>

static char *slots[8 * MIB / 64];

static bool is_resident(const void *address)
{
    unsigned char resident = 0;
    REQUIRE(mincore(snug_pointer_align_down((size_t)getpagesize(), address), 1, &resident) == 0);
    return resident & 1;
}

static void fill(snug_pool *pool, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        slots[i] = memset(snug_pool_alloc(pool), 0x5a, size);
}

Test(pool_trim, an_empty_pool_gives_back_nearly_all_and_can_be_filled_again)
{
    const size_t count = under_checker() ? 4000 : COUNT(slots), page = (size_t)getpagesize();
    snug_pool *pool = snug_pool_create(64, 64, nullptr);
    cr_assert_eq(snug_pool_trim(pool), 0);
    fill(pool, count, 64);
    snug_pool_stats full = snug_pool_get_stats(pool);
    uint64_t seed = 1;
    random_shuffle(&seed, (void **)slots, count);
    for (size_t i = 0; i < count; i++)
        snug_pool_free(pool, slots[i]);

    size_t trimmed = snug_pool_trim(pool), resident = 0;
    cr_assert_geq(trimmed + 30 * page, full.held_bytes);
    cr_assert_lt(snug_pool_get_stats(pool).held_bytes, 30 * page);
    for (size_t i = 0; i < count; i += 97)
        resident += 97 * 64 * is_resident(slots[i]);
    cr_assert_lt(resident, 40 * page);
    cr_assert_eq(snug_pool_trim(pool), 0);

    fill(pool, count, 64);
    snug_pool_stats again = snug_pool_get_stats(pool);
    cr_assert(again.live_slots == count && again.total_slots == full.total_slots);
    snug_pool_reset(pool);
    cr_assert_eq(snug_pool_get_stats(pool).held_bytes, full.held_bytes);
    cr_assert_eq(snug_pool_trim(pool), trimmed);
    snug_pool_destroy(pool);
}

Test(pool_trim, live_slots_keep_their_pages_and_no_slot_is_lost)
{
    const size_t sizes[] = {9, 100, 4096, 10000};
    for (size_t s = 0; s < COUNT(sizes); s++) {
        const size_t size = sizes[s], count = 2 * MIB / (size + 32) / (under_checker() ? 4 : 1);
        const size_t apart = 256 * KIB / (size + 32);
        snug_pool *pool = snug_pool_create(1, size, &(snug_pool_options){.limit = count});
        fill(pool, count, size);
        size_t live = count;
        for (size_t i = 0; i < count; i++) {
            snug_pool_free(pool, i % apart ? slots[i] : nullptr);
            live -= i % apart != 0;
        }
        cr_assert_gt(snug_pool_trim(pool), 0);
        cr_assert_eq(snug_pool_get_stats(pool).live_slots, live);
        for (; snug_pool_calloc(pool); live++) {
            if (live == count / 2)
                snug_pool_trim(pool);
        }
        cr_assert(live == count && snug_pool_get_stats(pool).live_slots == count);
        for (size_t i = 0; i < count; i += apart)
            cr_assert(bytes_are(slots[i], size, 0x5a));
        snug_pool_destroy(pool);
    }
}

Test(pool_trim, a_trim_finds_an_older_double_free, .signal = SIGABRT)
{
    snug_pool *pool = snug_pool_create(8, 8, nullptr);
    fill(pool, 2, 8);
    for (size_t i = 0; i < 3; i++)
        snug_pool_free(pool, slots[i % 2]);
    snug_pool_trim(pool);
}

Test(pool_trim, a_pool_owns_just_the_starts_of_its_slots)
{
    static char buffer[64 * KIB];
    snug_pool *pools[] = {snug_pool_create(8, 24, nullptr), snug_pool_create(8, 24, nullptr),
                          snug_pool_create_in(buffer, sizeof buffer, 8, 24)};
    for (size_t i = 0; i < 6000; i++) {
        char *slot = snug_pool_alloc(pools[i % 3]);
        for (size_t p = 0; p < 3; p++)
            REQUIRE(snug_pool_owns(pools[p], slot) == (p == i % 3) &&
                    !snug_pool_owns(pools[p], slot + 8) && !snug_pool_owns(pools[p], nullptr));
    }
    cr_assert_eq(snug_pool_trim(pools[2]), 0);
    for (size_t p = 0; p < 3; p++)
        snug_pool_destroy(pools[p]);
}
