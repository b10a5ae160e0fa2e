/* Every row of worked-examples.tsv, with worked-examples.h described through the API. */
#include "support/support.h"
#include <criterion/criterion.h>
#include <inttypes.h>
#include <snug/layout.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
#define OF(type_) {.name = "m", .type = (type_)}
#define CHAR OF(SNUG_SCALAR(CHAR))
#define SHORT OF(SNUG_SCALAR(SHORT))
#define INT OF(SNUG_SCALAR(INT))
#define LONG OF(SNUG_SCALAR(LONG))
#define DOUBLE OF(SNUG_SCALAR(DOUBLE))
#define ARRAY(KIND, count) OF(SNUG_ARRAY_OF(&(const snug_type){.kind = SNUG_TYPE_##KIND}, count))
#define RECORD(KIND, called, limit, ...) \
    (&(const snug_type){.kind = SNUG_TYPE_##KIND, .name = (called), .pack = (limit), \
                        SNUG_MEMBERS(__VA_ARGS__)})
#define STRUCT(name, pack, ...) RECORD(STRUCT, "struct " #name, pack, __VA_ARGS__)
#define UNION(name, pack, ...) RECORD(UNION, "union " #name, pack, __VA_ARGS__)
#define SANDWICH(pack) STRUCT(short_sandwich, pack, CHAR, SHORT, CHAR)
#define SAMPLE_BLOCK STRUCT(sample_block, 0, ARRAY(DOUBLE, 10), INT, CHAR)
#define DOUBLE_LAST STRUCT(double_last, 0, CHAR, INT, DOUBLE)

enum { TYPES = 30 };
static const snug_type *const examples[TYPES] = {
    UNION(three_scalars, 0, CHAR, INT, LONG),
    STRUCT(three_fields, 0, CHAR, INT, LONG),
    SANDWICH(0),
    UNION(word_overlay, 0, OF(SANDWICH(0)), LONG),
    STRUCT(zigzag, 0, CHAR, SHORT, CHAR, SHORT),
    STRUCT(parts_then_long, 0, OF(SANDWICH(0)), LONG),
    UNION(word_overlay_p1, 1, OF(SANDWICH(1)), LONG),
    STRUCT(zigzag_p1, 1, CHAR, SHORT, CHAR, SHORT),
    STRUCT(parts_then_long_p1, 1, OF(SANDWICH(1)), LONG),
    STRUCT(unpacked_inside_p1, 1, OF(SANDWICH(0)), LONG),
    STRUCT(straddle_p1, 1, CHAR, SHORT, INT),
    STRUCT(double_between, 0, CHAR, DOUBLE, INT),
    DOUBLE_LAST,
    STRUCT(double_first, 0, DOUBLE, INT, CHAR),
    STRUCT(double_between_p4, 4, CHAR, DOUBLE, INT),
    STRUCT(short_double_p4, 4, CHAR, SHORT, DOUBLE),
    UNION(word_overlay_p4, 4, OF(SANDWICH(4)), LONG),
    STRUCT(zigzag_p4, 4, CHAR, SHORT, CHAR, SHORT),
    STRUCT(parts_then_long_p4, 4, OF(SANDWICH(4)), LONG),
    STRUCT(double_between_p16, 16, CHAR, DOUBLE, INT),
    UNION(text_or_number, 0, ARRAY(CHAR, 10), SHORT, DOUBLE),
    SAMPLE_BLOCK,
    STRUCT(anonymous_block, 0, SHORT, {.type = SAMPLE_BLOCK}, LONG),
    STRUCT(named_block, 0, SHORT, OF(SAMPLE_BLOCK), LONG),
    STRUCT(without_block, 0, SHORT, LONG),
    STRUCT(int_two_chars, 0, INT, CHAR, CHAR),
    STRUCT(char_int_short, 0, CHAR, INT, SHORT),
    STRUCT(nested_after_char, 0, CHAR, OF(DOUBLE_LAST)),
    STRUCT(int_after_nine, 0, ARRAY(CHAR, 9), INT),
    STRUCT(flag_then_wide, 0, OF(SNUG_SCALAR(BOOL)), OF(SNUG_SCALAR(LONG_LONG))),
};
/* clang-format on */

static void format_row(const snug_target *target, const snug_type *type, char *row)
{
    snug_layout layout;
    snug_place places[4];
    cr_assert(snug_layout_of(target, type, &layout, places, nullptr));
    row += sprintf(row, "%s\t%s\t%" PRIu64 "\t%" PRIu64, target->name, type->name, layout.size,
                   layout.align);
    for (size_t i = 0; i < type->member_count; i++)
        row += sprintf(row, "%c%" PRIu64, i ? ',' : '\t', places[i].bit_offset / 8);
}

Test(examples, every_row_matches)
{
    FILE *table = fopen(EXAMPLES_TSV, "r");
    cr_assert_not_null(table);
    char expected[200];
    cr_assert_not_null(fgets(expected, sizeof expected, table));

    size_t rows = 0;
    for (; fgets(expected, sizeof expected, table); rows++) {
        char name[32];
        char actual[200];
        cr_assert_eq(sscanf(expected, "%31s", name), 1);
        cr_assert_not_null(snug_target_find(name));
        format_row(snug_target_find(name), examples[rows % TYPES], actual);
        expected[strcspn(expected, "\n")] = '\0';
        cr_expect_str_eq(actual, expected);
    }
    fclose(table);
    cr_assert_eq(rows, 330);
}
