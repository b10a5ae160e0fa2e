/* Invalid descriptions. */
#include "support/support.h"
#include <criterion/criterion.h>
#include <snug/layout.h>
#include <string.h>

#define CHAR SNUG_SCALAR(CHAR)
#define INT SNUG_SCALAR(INT)

static snug_layout_error error_of(const char *target, const snug_type *type)
{
    snug_layout layout;
    snug_layout_error error;
    cr_assert_not(snug_layout_of(snug_target_find(target), type, &layout, nullptr, nullptr));
    cr_assert_not(snug_layout_of(snug_target_find(target), type, &layout, nullptr, &error));
    return error;
}

/* Puts the member between two good ones. */
static void expect_fault(const char *target, snug_member bad, snug_layout_fault fault,
                         const char *message)
{
    snug_member members[] = {SNUG_MEMBER("first", CHAR), bad, SNUG_MEMBER("last", CHAR)};
    members[1].name = "bad";
    snug_type record = {.kind = SNUG_TYPE_STRUCT, .members = members, .member_count = 3};
    snug_layout_error error = error_of(target, &record);
    cr_expect_eq(error.fault, fault);
    cr_expect_eq(error.member, &members[1]);
    cr_expect_str_eq(error.message, message);
}

#define EXPECT_FAULT(target, fault, message, ...)                                                  \
    expect_fault(target, (snug_member){__VA_ARGS__}, SNUG_LAYOUT_##fault, "bad: " message)

Test(errors, bad_alignments)
{
    EXPECT_FAULT("riscv32", BAD_ALIGN, "alignment 24 is not a power of two up to 268435456",
                 .type = INT, .align = 24);
    EXPECT_FAULT("riscv32", BAD_ALIGN, "alignment 536870912 is not a power of two up to 268435456",
                 .type = INT, .align = 2 * SNUG_LAYOUT_MAX_ALIGN);
    EXPECT_FAULT("riscv32", BAD_ALIGN, "pack value 3 is not a power of two up to 268435456",
                 .type = &(snug_type){.kind = SNUG_TYPE_UNION, .pack = 3});
    EXPECT_FAULT("riscv32", BAD_ALIGN, "an opaque type needs an alignment",
                 .type = &(snug_type){.kind = SNUG_TYPE_OPAQUE, .size = 4});
    snug_type strict = {.kind = SNUG_TYPE_TYPEDEF, .element = INT, .align = 16};
    EXPECT_FAULT("riscv32", BAD_ALIGN, "elements of 4 bytes cannot all be aligned to 16",
                 .type = SNUG_ARRAY_OF(&strict, 2));
}

Test(errors, bad_bit_fields)
{
    EXPECT_FAULT("avr", BAD_BIT_FIELD, "17 bits do not fit a type of 16", .type = INT, .width = 17);
    EXPECT_FAULT("wasm32", BAD_BIT_FIELD, "2 bits do not fit a type of 1",
                 .type = SNUG_SCALAR(BOOL), .width = 2);
    EXPECT_FAULT("wasm32", BAD_BIT_FIELD, "a bit-field needs an integer or enum type",
                 .type = SNUG_SCALAR(FLOAT), .width = 2);
    EXPECT_FAULT("wasm32", BAD_BIT_FIELD, "a zero-width bit-field cannot have a name", .type = INT,
                 .bit_field = true);
}

Test(errors, bad_types)
{
    EXPECT_FAULT("avr", BAD_TYPE, "the type is missing", .type = nullptr);
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange) */
    EXPECT_FAULT("avr", BAD_TYPE, "99 is not a kind of type", .type = &(snug_type){.kind = 99});
    EXPECT_FAULT("avr", BAD_TYPE, "this target has no such scalar type",
                 .type = SNUG_SCALAR(INT128));
    EXPECT_FAULT("avr", BAD_TYPE, "a flexible array must be the last member",
                 .type = SNUG_FLEXIBLE_OF(INT));
    EXPECT_FAULT("avr", BAD_TYPE, "a flexible array cannot be an element",
                 .type = SNUG_ARRAY_OF(SNUG_FLEXIBLE_OF(INT), 2));
    EXPECT_FAULT("avr", BAD_TYPE, "the record's members are missing",
                 .type = &(snug_type){.kind = SNUG_TYPE_STRUCT, .member_count = 1});
}

Test(errors, overflow)
{
#define LIMIT(bytes) "the size passes this target's limit of " #bytes " bytes"
    EXPECT_FAULT("avr", TOO_LARGE, LIMIT(32767), .type = SNUG_ARRAY_OF(CHAR, 32767));
    EXPECT_FAULT("wasm32", TOO_LARGE, LIMIT(2147483647), .type = SNUG_ARRAY_OF(INT, 1U << 29));
    EXPECT_FAULT("x86_64-linux-gnu", TOO_LARGE, LIMIT(576460752303423488),
                 .type = SNUG_ARRAY_OF(INT, UINT64_C(1) << 62));
    EXPECT_FAULT("x86_64-linux-gnu", TOO_LARGE, LIMIT(576460752303423488),
                 .type = &(snug_type){.kind = SNUG_TYPE_OPAQUE, .size = UINT64_MAX, .align = 1});
}

Test(errors, a_type_that_contains_itself)
{
    snug_type node = {.kind = SNUG_TYPE_STRUCT, .name = "node", .member_count = 1};
    snug_member children = SNUG_MEMBER("children", SNUG_ARRAY_OF(&node, 2));
    snug_type anonymous = {.kind = SNUG_TYPE_UNION, .members = &children, .member_count = 1};
    node.members = &(snug_member){.type = &anonymous};

    snug_layout_error error = error_of("msp430", &node);
    cr_expect_eq(error.fault, SNUG_LAYOUT_CONTAINS_ITSELF);
    cr_expect_eq(error.member, &children);
    cr_expect_str_eq(error.message, "node.(member 0).children: the type contains itself");
}

Test(errors, nesting_stops_exactly_at_the_limit)
{
    enum { LIMIT = SNUG_LAYOUT_MAX_DEPTH };
    static snug_type levels[LIMIT + 2] = {{.kind = SNUG_TYPE_CHAR}};
    static snug_member members[LIMIT + 2];
    for (size_t i = 1; i < COUNT(levels); i++) {
        members[i] = (snug_member)SNUG_MEMBER(i == 1 ? "core" : "inner", &levels[i - 1]);
        levels[i] =
            (snug_type){.kind = SNUG_TYPE_STRUCT, .members = &members[i], .member_count = 1};
    }
    snug_layout layout;
    cr_expect(snug_layout_of(snug_target_find("avr"), &levels[LIMIT], &layout, nullptr, nullptr));

    snug_layout_error error = error_of("avr", &levels[LIMIT + 1]);
    cr_expect_eq(error.fault, SNUG_LAYOUT_TOO_DEEP);
    cr_expect_eq(strncmp(error.message, "...inner.inner.", 15), 0);
    cr_expect_not_null(strstr(error.message, ".inner.core: types nest more than 256 deep"));

    /* The same when the deep part has been seen before, nearer the top. */
    error = error_of("avr", SNUG_STRUCT_OF(SNUG_MEMBER("near", &levels[10]),
                                           SNUG_MEMBER("far", &levels[LIMIT])));
    cr_expect_eq(error.fault, SNUG_LAYOUT_TOO_DEEP);
}

Test(errors, a_long_name_leaves_room_for_the_cause)
{
    char name[1000] = {};
    memset(name, 'n', sizeof name - 1);
    snug_layout_error error = error_of(
        "avr", SNUG_STRUCT_OF(SNUG_MEMBER(name, SNUG_STRUCT_OF(SNUG_MEMBER(name, nullptr)))));
    cr_expect_not_null(strstr(error.message, "nnn: the type is missing"));
}

Test(errors, bad_targets)
{
    cr_expect_eq(error_of("pdp11", INT).fault, SNUG_LAYOUT_BAD_TARGET);
    snug_target target = *snug_target_find("avr");
    target.scalars[SNUG_TYPE_INT].align = 3;
    snug_layout layout;
    snug_layout_error error;
    cr_expect_not(snug_layout_of(&target, INT, &layout, nullptr, &error));
    cr_expect_str_eq(error.message, "the target is invalid");
}

Test(errors, reordering_checks_the_description_too)
{
    snug_reordering best;
    size_t order[1];
    snug_layout_error error;
    const snug_target *target = snug_target_find("avr");
    cr_expect_not(snug_reorder(target, INT, nullptr, &best, order, &error));
    cr_expect_str_eq(error.message, "only a struct or union can be reordered");
    cr_expect_not(snug_reorder(target, SNUG_STRUCT_OF(SNUG_BIT_FIELD("wide", CHAR, 9)), nullptr,
                               &best, order, &error));
    cr_expect_str_eq(error.message, "wide: 9 bits do not fit a type of 8");
}
