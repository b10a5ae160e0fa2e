/* What snug_layout_of reports beside offsets, and rules that the random records do not reach. */
#include "support/support.h"
#include <criterion/criterion.h>
#include <snug/layout.h>

#define CHAR SNUG_SCALAR(CHAR)
#define INT SNUG_SCALAR(INT)

static snug_layout on(const char *target, const snug_type *type)
{
    snug_layout layout;
    snug_layout_error error;
    cr_assert(snug_layout_of(snug_target_find(target), type, &layout, nullptr, &error), "%s",
              error.message);
    return layout;
}

Test(rules, padding_is_holes_and_tail)
{
    snug_layout layout =
        on("x86_64-linux-gnu",
           SNUG_STRUCT_OF(SNUG_MEMBER("c", CHAR), SNUG_MEMBER("d", SNUG_SCALAR(DOUBLE)),
                          SNUG_MEMBER("i", INT)));
    cr_expect_eq(layout.padding, 11);
    cr_expect_eq(layout.tail_padding, 4);
    cr_expect_eq(layout.padding_bits, 88);
}

Test(rules, a_partly_used_byte_is_not_padding)
{
    snug_layout layout = on("x86_64-linux-gnu",
                            SNUG_STRUCT_OF(SNUG_BIT_FIELD("a", INT, 3), SNUG_BIT_FIELD("b", INT, 6),
                                           SNUG_BIT_FIELD("c", INT, 30)));
    cr_expect_eq(layout.size, 8);
    cr_expect_eq(layout.padding, 2);
    cr_expect_eq(layout.padding_bits, 25);
}

Test(rules, a_union_is_padded_after_its_largest_member)
{
    snug_layout layout = on("riscv32", SNUG_UNION_OF(SNUG_MEMBER("text", SNUG_ARRAY_OF(CHAR, 9)),
                                                     SNUG_MEMBER("i", INT)));
    cr_expect_eq(layout.size, 12);
    cr_expect_eq(layout.padding, 3);
    cr_expect_eq(layout.tail_padding, 3);
}

Test(rules, any_type_can_be_measured)
{
    snug_layout layout = on("i386-linux-gnu", SNUG_ARRAY_OF(SNUG_SCALAR(LONG_DOUBLE), 3));
    cr_expect_eq(layout.size, 36);
    cr_expect_eq(layout.align, 4);
    cr_expect_eq(layout.padding, 0);
}

Test(rules, an_enum_is_as_wide_as_its_target_and_values_need)
{
    snug_type type = {.kind = SNUG_TYPE_ENUM, .max = 255};
    cr_expect_eq(on("arm-none-eabi", &type).size, 1);
    cr_expect_eq(on("avr", &type).size, 2);
    cr_expect_eq(on("aarch64-linux-gnu", &type).size, 4);
    type.min = -1;
    cr_expect_eq(on("arm-none-eabi", &type).size, 2);
    type.max = UINT32_MAX;
    cr_expect_eq(on("i386-linux-gnu", &type).size, 8);
    cr_expect_eq(on("x86_64-pc-windows-msvc", &type).size, 4);
}

Test(rules, an_empty_struct)
{
    snug_type empty = {.kind = SNUG_TYPE_STRUCT};
    cr_expect_eq(on("x86_64-linux-gnu", &empty).size, 0);
    cr_expect_eq(on("x86_64-pc-windows-msvc", &empty).size, 4);
}

/* The figures are those that the repr-c project recorded from MSVC 19.28. */
Test(rules, where_msvc_differs_from_clang)
{
    const char *msvc = "x86_64-pc-windows-msvc";
    snug_type bits = {
        .kind = SNUG_TYPE_STRUCT,
        .pack = 2,
        SNUG_MEMBERS({.name = "on", .type = SNUG_SCALAR(SHORT), .width = 3, .align = 16})};
    cr_expect_eq(on(msvc, &bits).size, 2);
    cr_expect_eq(on(msvc, &bits).align, 16);

    snug_type inner = {
        .kind = SNUG_TYPE_STRUCT, .align = 2, SNUG_MEMBERS(SNUG_MEMBER("d", SNUG_SCALAR(DOUBLE)))};
    snug_type outer = {.kind = SNUG_TYPE_STRUCT,
                       .pack = 1,
                       SNUG_MEMBERS(SNUG_MEMBER("c", CHAR), SNUG_MEMBER("in", &inner))};
    cr_expect_eq(on(msvc, &outer).size, 10);
    cr_expect_eq(on(msvc, &outer).align, 2);

    snug_type wide = {.kind = SNUG_TYPE_TYPEDEF, .element = SNUG_SCALAR(SHORT), .align = 16};
    snug_type narrow = {.kind = SNUG_TYPE_TYPEDEF, .element = &wide, .align = 2};
    cr_expect_eq(on(msvc, SNUG_STRUCT_OF(SNUG_MEMBER("n", &narrow))).align, 16);
    cr_expect_eq(on(msvc, SNUG_ARRAY_OF(&wide, 3)).size, 6);

    cr_expect_eq(
        on(msvc, SNUG_UNION_OF(SNUG_MEMBER("rest", SNUG_FLEXIBLE_OF(SNUG_SCALAR(DOUBLE))))).size,
        8);
}

Test(rules, long_double_on_avr)
{
    cr_expect_eq(on("avr", SNUG_SCALAR(LONG_DOUBLE)).size, 8);
    cr_expect_eq(on("avr", SNUG_SCALAR(DOUBLE)).size, 4);
}

Test(rules, a_target_is_data)
{
    snug_target target = *snug_target_find("x86_64-linux-gnu");
    target.pack = 2;
    snug_layout layout;
    const snug_type *type = SNUG_STRUCT_OF(SNUG_MEMBER("c", CHAR), SNUG_BIT_FIELD(nullptr, INT, 0),
                                           SNUG_MEMBER("i", INT));
    cr_assert(snug_layout_of(&target, type, &layout, nullptr, nullptr));
    cr_expect_eq(layout.size, 6);
    cr_expect_eq(layout.align, 2);
}

Test(rules, targets_are_listed_and_found)
{
    size_t count = 0;
    for (; snug_target_at(count); count++)
        cr_expect_eq(snug_target_find(snug_target_at(count)->name), snug_target_at(count));
    cr_expect_eq(count, 11);
    cr_expect_null(snug_target_find("pdp11"));
    cr_expect_null(snug_target_find(nullptr));
}

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
Test(rules, the_native_target_agrees_with_this_compiler)
{
    struct native {
        char c;
        long double d;
        void *p;
        long long wide;
    };
    const snug_type *type = SNUG_STRUCT_OF(
        SNUG_MEMBER("c", CHAR), SNUG_MEMBER("d", SNUG_SCALAR(LONG_DOUBLE)),
        SNUG_MEMBER("p", SNUG_SCALAR(POINTER)), SNUG_MEMBER("wide", SNUG_SCALAR(INT64)));
    snug_layout layout;
    snug_place places[4];
    cr_assert(snug_layout_of(snug_target_native(), type, &layout, places, nullptr));
    cr_expect_eq(layout.size, sizeof(struct native));
    cr_expect_eq(places[3].bit_offset, 8 * offsetof(struct native, wide));
}
#endif

Test(rules, a_type_used_twice_at_every_level_is_measured_once, .timeout = 60)
{
    static snug_type levels[200];
    static snug_member members[200][2];
    for (size_t i = 0; i < COUNT(levels); i++) {
        members[i][0] = members[i][1] = (snug_member)SNUG_MEMBER("m", i ? &levels[i - 1] : nullptr);
        levels[i] = (snug_type){.kind = SNUG_TYPE_UNION, .members = members[i], .member_count = 2};
    }
    levels[0] = (snug_type){.kind = SNUG_TYPE_INT};
    cr_expect_eq(on("wasm32", &levels[COUNT(levels) - 1]).size, 4);
}
