/* snug/align.h against slow, obvious arithmetic. */
#include <criterion/criterion.h>
#include <snug/align.h>
#include <string.h>

#define TOP_BIT (SIZE_MAX / 2 + 1)

static_assert(SNUG_ALIGN_UP(16, 1) == 16 && SNUG_ALIGN_UP(16, 16) == 16, "rounds up");
static_assert(SNUG_ALIGN_UP(16, 0) == 0 && SNUG_ALIGN_DOWN(16, 31) == 16, "rounds down");
static_assert(SNUG_PADDING(8, 13) == 3 && SNUG_PADDING(8, 16) == 0, "pads");
static_assert(SNUG_IS_ALIGNED(4, 12) && !SNUG_IS_ALIGNED(8, 12), "tests alignment");
static_assert(!SNUG_IS_POWER_OF_TWO(0) && !SNUG_IS_POWER_OF_TWO(24), "rejects non-powers");
static_assert(SNUG_IS_POWER_OF_TWO(SNUG_CACHE_LINE) && SNUG_CACHE_LINE >= 32, "a cache line");
/* The classic `& ~(align - 1)` clears the top half here. */
static_assert(SNUG_ALIGN_UP(16U, 0x100000001ULL) == 0x100000010ULL, "keeps the wider type");
static_assert(SNUG_ALIGN_DOWN(16U, 0x10000001fULL) == 0x100000010ULL, "keeps the wider type");

Test(align, recognises_powers_of_two)
{
    for (size_t value = 0; value < 70000; value++)
        cr_assert(snug_is_power_of_two(value) == (__builtin_popcountll(value) == 1), "%zu", value);
    for (size_t power = 4; power != 0; power *= 2) {
        cr_assert(snug_is_power_of_two(power));
        cr_assert(!snug_is_power_of_two(power - 1) && !snug_is_power_of_two(power + 1));
    }
    cr_assert(!snug_is_power_of_two(SIZE_MAX));
}

static void check_rounding(size_t align, size_t size)
{
    size_t down = size / align * align;
    size_t padding = size == down ? 0 : align - size % align;
    bool fits = size <= SIZE_MAX - padding;
    const void *pointer = (const void *)size;

    size_t up = 7;
    cr_assert(snug_align_up(align, size, &up) == fits, "%zu at %zu", size, align);
    cr_assert(up == (fits ? size + padding : 7), "%zu at %zu", size, align);
    cr_assert(snug_align_down(align, size) == down);
    cr_assert(snug_padding(align, size) == padding);
    cr_assert(snug_is_aligned(align, size) == (padding == 0));

    cr_assert(snug_pointer_align_up(align, pointer) == (fits ? (void *)up : nullptr));
    cr_assert(snug_pointer_align_down(align, pointer) == (void *)down);
    cr_assert(snug_pointer_padding(align, pointer) == padding);
    cr_assert(snug_pointer_is_aligned(align, pointer) == (padding == 0));
}

Test(align, rounds_like_division_up_to_the_end_of_the_address_space)
{
    for (size_t align = 1; align != 0; align *= 2) {
        for (size_t step = 0; step < 130; step++) {
            check_rounding(align, step);
            check_rounding(align, align - 65 + step);
            check_rounding(align, 0 - align - 65 + step);
            check_rounding(align, SIZE_MAX - step);
        }
    }
}

Test(align, refuses_to_round_up_to_a_non_power)
{
    const size_t aligns[] = {0, 3, 24, 100, TOP_BIT + 1, SIZE_MAX};
    for (size_t i = 0; i < sizeof aligns / sizeof *aligns; i++) {
        size_t rounded = 7;
        cr_assert(!snug_align_up(aligns[i], 48, &rounded) && rounded == 7, "%zu", aligns[i]);
        cr_assert(snug_pointer_align_up(aligns[i], &rounded) == nullptr, "%zu", aligns[i]);
    }
}

Test(align, finds_the_alignment_of_a_size)
{
    cr_assert(snug_alignment_of(0) == 0);
    cr_assert(snug_alignment_of(TOP_BIT) == TOP_BIT);
    for (unsigned size = 1; size < 70000; size++)
        cr_assert(snug_alignment_of(size) == (size_t)1 << __builtin_ctz(size), "%u", size);
}

#define CHECK_ACCESS(suffix, type, sample, offset)                                                 \
    do {                                                                                           \
        type value = sample;                                                                       \
        unsigned char actual[32] = {};                                                             \
        unsigned char expected[32] = {};                                                           \
        memcpy(expected + (offset), &value, sizeof value);                                         \
        snug_store_##suffix(actual + (offset), value);                                             \
        cr_assert(memcmp(actual, expected, sizeof actual) == 0);                                   \
        cr_assert(snug_load_##suffix(expected + (offset)) == value);                               \
    } while (0)

Test(align, loads_and_stores_at_any_address)
{
    for (size_t offset = 0; offset < 16; offset++) {
        CHECK_ACCESS(u16, uint16_t, 0x0102, offset);
        CHECK_ACCESS(u32, uint32_t, 0x01020304, offset);
        CHECK_ACCESS(u64, uint64_t, 0x0102030405060708, offset);
        CHECK_ACCESS(float, float, -1.5F, offset);
        CHECK_ACCESS(double, double, 0.15625, offset);
    }
}
