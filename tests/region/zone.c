/* Zones: blocks, alignment, merging, resizing, limits and misuse. */
#include "region.h"
#include "zone_model.h"

#include <sys/mman.h>

static alignas(4096) char memory[MIB + 64];

static snug_zone_stats stats_of(const snug_zone *zone)
{
    snug_zone_stats stats;
    snug_zone_get_stats(zone, &stats, sizeof stats);
    return stats;
}

static size_t count_blocks(snug_zone *zone, size_t align, size_t size)
{
    size_t count = 0;
    for (errno = 0; snug_zone_aligned_alloc(zone, align, size);)
        count++;
    cr_assert_eq(errno, ENOMEM);
    return count;
}

Test(zone, blocks_of_every_size_lie_side_by_side)
{
    snug_zone *zone = snug_zone_create_in(memory, 64 * KIB);
    for (size_t size = 0; size < 4200; size += 7) {
        size_t rounded = size ? SNUG_ALIGN_UP(16, size) : 16;
        char *before = snug_zone_alloc(zone, size * 5 % 1100), *block = snug_zone_alloc(zone, size);
        char *after = snug_zone_alloc(zone, 1);
        REQUIRE(snug_pointer_is_aligned(16, block) && after == block + rounded);
        REQUIRE(snug_zone_size(zone, block) == rounded && snug_zone_check(zone));
        for (size_t offset = 8; offset < rounded; offset += 8)
            REQUIRE(snug_zone_size(zone, block + offset) == 0);
        snug_zone_free(zone, block);
        REQUIRE(snug_zone_size(zone, block) == 0);
        snug_zone_free(zone, before);
        snug_zone_free(zone, after);
    }
    cr_assert(snug_zone_size(zone, nullptr) == 0 && snug_zone_size(zone, zone) == 0);
    snug_zone_destroy(zone);
}

Test(zone, bookkeeping_is_within_2_percent_and_a_fixed_part)
{
    for (size_t bytes = 512; bytes <= MIB; bytes += bytes / 9) {
        char *buffer = memory + bytes % 31;
        snug_zone *zone = snug_zone_create_in(buffer, bytes);
        snug_zone_stats stats = stats_of(zone);
        cr_assert(stats.held_bytes == bytes && stats.free_bytes == stats.largest_free);
        cr_assert_leq(bytes - stats.free_bytes, bytes / 50 + 600);
        assert_fails(ENOMEM, snug_zone_alloc(zone, stats.largest_free + 1));
        void *all = snug_zone_alloc(zone, stats.largest_free);
        cr_assert(lies_in(all, stats.largest_free, buffer, bytes));
        memset(all, 0xff, stats.largest_free);
        cr_assert(snug_zone_check(zone) && stats_of(zone).largest_free == 0);
        snug_zone_destroy(zone);
    }
}

Test(zone, a_kibibyte_at_any_address_is_useful)
{
    for (size_t offset = 0; offset < 32; offset++) {
        snug_zone *zone = snug_zone_create_in(memory + offset, KIB);
        cr_assert_geq(count_blocks(zone, 1, 16), 46);
        snug_zone_destroy(zone);
    }
}

Test(zone, a_buffer_that_is_too_small_is_refused)
{
    assert_fails(ENOMEM, snug_zone_create_in(nullptr, KIB));
    assert_fails(ENOMEM, snug_zone_create_in(memory, SIZE_MAX));
    for (size_t bytes = 0; bytes < 400; bytes++) {
        snug_zone *zone = snug_zone_create_in(memory + 3, bytes);
        cr_assert(zone ? lies_in(snug_zone_alloc(zone, 16), 16, memory + 3, bytes)
                       : errno == ENOMEM && bytes < 256);
        snug_zone_destroy(zone);
    }
}

#if SIZE_MAX > UINT32_MAX
Test(zone, a_buffer_may_be_just_under_16_gibibytes)
{
    assert_fails(ENOMEM, snug_zone_create_in(memory, 16 * GIB));
    if (under_checker())
        return;
    size_t bytes = 16 * GIB - 1;
    char *buffer = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert(buffer != MAP_FAILED);
    snug_zone *zone = snug_zone_create_in(buffer, bytes);
    size_t most = stats_of(zone).largest_free;
    char *big = snug_zone_alloc(zone, most - 32), *small = snug_zone_alloc(zone, 16);
    cr_assert(most > bytes / 50 * 49 && small == big + most - 32);
    cr_assert_eq(snug_zone_size(zone, big), most - 32);
    snug_zone_free(zone, big);
    snug_zone_free(zone, small);
    cr_assert_eq(stats_of(zone).largest_free, most);
    munmap(buffer, bytes);
}
#endif

Test(zone, the_gap_before_an_aligned_block_stays_usable)
{
    for (size_t align = 32; align <= 16 * KIB; align *= 2) {
        snug_zone *zone = snug_zone_create_in(memory + 1, 64 * KIB);
        size_t room = stats_of(zone).free_bytes, aligned = count_blocks(zone, align, 16);
        cr_assert_geq(aligned, room / align);
        cr_assert_eq(aligned + count_blocks(zone, 16, 16), room / 16);
        snug_zone_destroy(zone);
    }
}

Test(zone, a_freed_aligned_block_serves_the_same_request_in_a_full_zone)
{
    snug_zone *zone = snug_zone_create_in(memory, MIB);
    snug_zone_aligned_alloc(zone, 4096, 4096);
    void *page = snug_zone_aligned_alloc(zone, 4096, 4096);
    count_blocks(zone, 4096, 4096);
    snug_zone_free(zone, page);
    cr_assert_eq(snug_zone_aligned_alloc(zone, 4096, 4096), page);
    snug_zone_destroy(zone);
}

Test(zone, an_aligned_request_looks_past_short_holes_before_it_cuts_a_long_one)
{
    snug_zone *zone = snug_zone_create_in(memory, 64 * KIB);
    char *page = snug_pointer_align_up(4 * KIB, (char *)snug_zone_alloc(zone, 16) + 2 * KIB);
    while ((char *)snug_zone_alloc(zone, 16) < page + 2 * KIB)
        continue;
    for (char *block = page - KIB; block < page + 2 * KIB; block += block < page + KIB ? 16 : 32)
        snug_zone_free(zone, block);
    cr_assert_eq((char *)snug_zone_aligned_alloc(zone, 4 * KIB, 16), page);
    snug_zone_destroy(zone);
}

Test(zone, realloc_stays_in_place_while_it_can)
{
    snug_zone *zone = snug_zone_create_in(memory, 64 * KIB);
    char *block = memset(snug_zone_realloc(zone, nullptr, 100), 7, 100);
    void *next = snug_zone_alloc(zone, 5008), *fence = snug_zone_alloc(zone, 1);
    cr_assert(snug_zone_resize(zone, block, 112) && !snug_zone_resize(zone, block, 113));
    snug_zone_free(zone, next);
    cr_assert_eq(snug_zone_realloc(zone, block, 5120), block);
    cr_assert_eq(snug_zone_realloc(zone, block, 50), block);
    cr_assert_eq(stats_of(zone).live_bytes, 64 + 16);

    char *moved = snug_zone_realloc(zone, block, 5121);
    cr_assert(moved > (char *)fence && bytes_are(moved, 50, 7));
    moved = snug_zone_aligned_realloc(zone, moved, 16 * KIB, 40);
    cr_assert(snug_pointer_is_aligned(16 * KIB, moved) && bytes_are(moved, 40, 7));
    cr_assert_null(snug_zone_realloc(zone, moved, 0));
    cr_assert_eq(stats_of(zone).live_bytes, 16);
    snug_zone_destroy(zone);
}

static void refuse_bad_requests(snug_zone *zone, size_t gap)
{
    char *block = snug_zone_calloc(zone, 10, 10);
    const size_t bad_aligns[] = {0, 3, 24, 4097, SIZE_MAX};
    for (size_t i = 0; i < COUNT(bad_aligns); i++) {
        assert_fails(EINVAL, snug_zone_aligned_alloc(zone, bad_aligns[i], 1));
        assert_fails(EINVAL, snug_zone_aligned_realloc(zone, block, bad_aligns[i], 0));
    }
    for (size_t less = 0; less < 80; less++) {
        assert_fails(ENOMEM, snug_zone_alloc(zone, SIZE_MAX - less));
        assert_fails(ENOMEM, snug_zone_aligned_alloc(zone, 4096, PTRDIFF_MAX - less));
        assert_fails(ENOMEM, snug_zone_realloc(zone, block, SIZE_MAX - less));
        cr_assert_not(snug_zone_resize(zone, block, PTRDIFF_MAX - less));
    }
    assert_fails(ENOMEM, snug_zone_aligned_alloc(zone, SIZE_MAX / 2 + 1, 1));
    assert_fails(ENOMEM, snug_zone_calloc(zone, SIZE_MAX / 2 + 2, 2));
    snug_zone_free(zone, nullptr);
    cr_assert_not(snug_zone_resize(zone, nullptr, 1));
    cr_assert(bytes_are(block, 100, 0) && snug_zone_size(zone, block) == 112);
    cr_assert(snug_zone_check(zone) && stats_of(zone).live_bytes == 112 + gap);
    snug_zone_destroy(zone);
}

Test(zone, bad_requests_fail_and_change_nothing)
{
    refuse_bad_requests(snug_zone_create_in(memset(memory, 1, 4 * KIB), 4 * KIB), 0);
    refuse_bad_requests(snug_zone_create(0), checker_gap());
    assert_fails(ENOMEM, snug_zone_create(1));
    snug_zone_destroy(nullptr);
}

Test(zone, statistics_fill_just_the_size_that_is_passed)
{
    snug_zone *zone = snug_zone_create_in(memory, KIB);
    size_t words[6] = {1, 1, 1, 1, 1, 1};
    snug_zone_get_stats(zone, (snug_zone_stats *)words, sizeof(size_t));
    cr_assert(words[0] == 0 && words[1] == 1);
    snug_zone_get_stats(zone, (snug_zone_stats *)words, 5 * sizeof(size_t));
    cr_assert(words[3] == KIB && words[4] == 0 && words[5] == 1);
    snug_zone_destroy(zone);
}

Test(zone, mixed_sizes_fill_nine_tenths_before_the_first_refusal)
{
    static struct {
        void *start;
        size_t size;
    } blocks[8000];
    snug_zone *zone = snug_zone_create_in(memory, MIB);
    uint64_t seed = 1;
    size_t count = 0, live = 0;
    for (;;) {
        if (count > 0 && random_below(&seed, 100) < 45) {
            size_t i = random_below(&seed, count);
            snug_zone_free(zone, blocks[i].start);
            live -= blocks[i].size;
            blocks[i] = blocks[--count];
            continue;
        }
        blocks[count].size = 15 + random_size(&seed, 2 * KIB);
        if (!(blocks[count].start = snug_zone_alloc(zone, blocks[count].size)))
            break;
        live += blocks[count++].size;
    }
    cr_assert_gt(live, MIB / 10 * 9);
    snug_zone_destroy(zone);
}

Test(zone, the_limit_counts_every_byte_and_is_nearly_all_usable)
{
    bool exact = !under_checker();
    for (size_t limit = 2 * KIB; limit < (exact ? 20 * MIB : MIB); limit = limit * 3 + 1) {
        size_t live_before = snug_stats().live_bytes;
        snug_zone *zone = snug_zone_create(limit);
        size_t count = count_blocks(zone, 16, 256);
        cr_assert_leq(stats_of(zone).held_bytes, limit);
        cr_assert(!exact || count * 256 + 4 * KIB > limit / 100 * 92);
        cr_assert(!exact || snug_stats().live_bytes - live_before == stats_of(zone).held_bytes);
        snug_zone_destroy(zone);
        cr_assert(!exact || snug_stats().live_bytes == live_before);
    }
}

Test(zone, memory_freed_at_one_size_serves_another_under_a_limit)
{
    static void *blocks[MIB / 256];
    snug_zone *zone = snug_zone_create(MIB);
    for (int round = 0; round < 2; round++) {
        size_t count = 0;
        while ((blocks[count] = snug_zone_alloc(zone, 256)))
            count++;
        cr_assert_gt(count, 3000);
        while (count > 0)
            snug_zone_free(zone, blocks[--count]);
        void *big = snug_zone_alloc(zone, 850 * KIB);
        cr_assert_not_null(big);
        snug_zone_free(zone, big);
    }
    snug_zone_destroy(zone);
}

Test(zone, a_zone_that_shrinks_gives_its_chunks_back)
{
    static void *blocks[4000];
    snug_zone *zone = snug_zone_create(0);
    cr_assert_not_null(snug_zone_alloc(zone, 1));
    for (size_t i = 0; i < COUNT(blocks); i++)
        REQUIRE(blocks[i] = snug_zone_alloc(zone, 10 * KIB));
    for (size_t i = 0; i < COUNT(blocks); i++)
        snug_zone_free(zone, blocks[i]);
    cr_assert_lt(stats_of(zone).held_bytes, 32 * KIB);
    snug_zone_free(zone, snug_zone_aligned_alloc(zone, 4 * MIB, 40 * MIB));
    cr_assert_lt(stats_of(zone).held_bytes, 32 * KIB);
    snug_zone_destroy(zone);
}

Test(zone, growing_in_small_steps_is_linear)
{
    snug_zone *zone = snug_zone_create(0);
    size_t copied = 0;
    char *block = nullptr;
    for (size_t size = 0; size < 8 * MIB; size += 4 * KIB) {
        char *grown = snug_zone_realloc(zone, block, size + 4 * KIB);
        REQUIRE(grown);
        copied += grown == block ? 0 : size;
        block = grown;
    }
    cr_assert_lt(copied, 3 * 8 * MIB);
    cr_assert_lt(stats_of(zone).held_bytes, 2 * 8 * MIB);
    snug_zone_destroy(zone);
}

Test(zone, the_check_finds_a_write_to_any_word_that_a_hole_uses)
{
    if (under_checker())
        return;
    for (size_t byte = 0; byte < 16; byte++) {
        snug_zone *zone = snug_zone_create_in(memory, 4 * KIB);
        char *block = snug_zone_alloc(zone, 64);
        snug_zone_alloc(zone, 64);
        snug_zone_free(zone, block);
        cr_assert(snug_zone_check(zone));
        block[byte] ^= 0x24;
        cr_assert_not(snug_zone_check(zone));
    }
}

Test(zone, random_use_agrees_with_a_model)
{
    for (uint64_t run = 0, seed = 1; run < (under_checker() ? 8 : 100); run++) {
        for (int step = 0; step < 1500; step++)
            zone_model_step(random_next(&seed));
        zone_model_clear();
    }
}

static snug_zone *misused;
static char *trio[3];

static void three_blocks(void)
{
    misused = snug_zone_create_in(memory, 64 * KIB);
    for (size_t i = 0; i < COUNT(trio); i++)
        trio[i] = snug_zone_calloc(misused, 1, 4000);
}

#define StopsTest(name) Test(zone, name, .init = three_blocks, .signal = SIGABRT)

StopsTest(a_double_free_stops_even_after_a_merge)
{
    snug_zone_free(misused, trio[1]);
    snug_zone_free(misused, trio[0]);
    snug_zone_free(misused, trio[1]);
}

StopsTest(an_interior_pointer_stops)
{
    snug_zone_free(misused, trio[1] + 2048);
}

StopsTest(a_misaligned_pointer_stops)
{
    snug_zone_realloc(misused, trio[1] + 1, 10);
}

StopsTest(a_heap_block_stops)
{
    snug_zone_free(misused, snug_malloc(16));
}

StopsTest(another_zones_block_stops_a_zone_on_the_heap)
{
    snug_zone *other = snug_zone_create(0);
    snug_zone_alloc(other, 1);
    snug_zone_free(other, trio[0]);
}

StopsTest(a_double_free_stops_after_its_chunk_has_gone)
{
    snug_zone *other = snug_zone_create(0);
    void *big = snug_zone_alloc(other, 8 * MIB);
    snug_zone_free(other, big);
    snug_zone_free(other, big);
}
