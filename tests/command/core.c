/* The measuring core's arithmetic and text. The scripts beside this file test it on processes. */
#include "measure/export.h"
#include "measure/quantity.h"
#include "measure/table.h"
#include "measure/text.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#define SAMPLE(...) (&(struct sample){COUNT_OF(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__}})

Test(quantity, reads_sizes_as_people_type_them)
{
    static const char *const spellings[] = {"4096", "4k",     "4K",    "4KiB",   "4kB",    "4 KB",
                                            "4Ki",  " 4096 ", "4096B", "0x1000", "0X1000", "0x4k"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        cr_expect_eq(quantity_parse("", spellings[i], QUANTITY_SIZE), 4096, "%s", spellings[i]);
    cr_expect_eq(quantity_parse("", "1.5MiB", QUANTITY_SIZE), 1572864);
    cr_expect_eq(quantity_parse("", "1g", QUANTITY_ALIGNMENT), 1073741824);
    cr_expect_eq(quantity_parse("", "0x1b", QUANTITY_SIZE), 27);
}

Test(quantity, lists_keep_order_and_drop_repeats)
{
    struct quantity_list list = {};
    quantity_parse_list("", "64, 1k,16", QUANTITY_SIZE, &list);
    quantity_parse_list("", "1024,8", QUANTITY_SIZE, &list);
    cr_assert_eq(list.count, 4);
    cr_assert_arr_eq(list.values, ((size_t[]){64, 1024, 16, 8}), 4 * sizeof(size_t));
}

Test(sample, ignores_one_disturbed_run)
{
    struct estimate estimate = sample_estimate(SAMPLE(11, 900, 9, 10, 8));
    cr_assert_float_eq(estimate.value, 10, 1e-9);
    cr_assert_float_eq(estimate.spread, 0.1, 1e-9);
    cr_assert_float_eq(sample_estimate(SAMPLE(4, 1, 2, 9)).value, 3, 1e-9);
}

Test(sample, claims_nothing_without_runs)
{
    cr_assert(isnan(sample_estimate(&(struct sample){}).value));
    cr_assert(isnan(sample_estimate(SAMPLE(7)).spread));
    cr_assert(isnan(sample_ratio(SAMPLE(7), &(struct sample){}).value));
}

Test(sample, ratios_cancel_drift)
{
    struct estimate ratio = sample_ratio(SAMPLE(2, 20, 200), SAMPLE(1, 10, 100));
    cr_assert_float_eq(ratio.value, 2, 1e-9);
    cr_assert_float_eq(ratio.spread, 0, 1e-9);
}

Test(sample, tells_a_difference_from_noise)
{
    cr_expect(sample_differs(SAMPLE(1, 2, 3, 4, 5), SAMPLE(6, 7, 8, 9, 10)));
    cr_expect(sample_differs(SAMPLE(6, 7, 8, 9, 10), SAMPLE(1, 2, 3, 4, 5)));
    cr_expect(
        sample_differs(SAMPLE(1, 1, 1, 1, 1, 1, 1, 1, 1, 9), SAMPLE(2, 2, 2, 2, 2, 2, 2, 2, 2, 2)));
    cr_expect_not(sample_differs(SAMPLE(1, 3, 5, 7, 9), SAMPLE(2, 4, 6, 8, 10)));
    cr_expect_not(sample_differs(SAMPLE(5, 5, 5, 5, 5), SAMPLE(5, 5, 5, 5, 5)));
    cr_expect_not(sample_differs(SAMPLE(1, 1, 1, 1), SAMPLE(9, 9, 9, 9)));
}

static void expect_table(enum table_style style, const char *name, const char *expected)
{
    struct table table = {.text_columns = 1};
    table_add_row(&table, (const char *[]){"name", "time"}, 2);
    table_add(&table, "%s", name);
    table_add_estimate(&table, (struct estimate){-12.34, style == TABLE_CSV ? NAN : 0.05}, "");
    table_add_row(&table, (const char *[]){"short"}, 1);

    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    table_print(&table, style, stream);
    fclose(stream);
    cr_expect_str_eq(text, expected);
    free(text);
    table_clear(&table);
}

Test(table, lines_columns_up)
{
    expect_table(TABLE_PLAIN, "é", "name        time\né      -12.3 ±5%\nshort\n");
}

Test(table, names_stay_text)
{
    expect_table(TABLE_MARKDOWN, "a|<b>*",
                 "| name | time |\n|---|--:|\n| a\\|\\<b>\\* | -12.3 ±5% |\n| short |  |\n");
    expect_table(TABLE_CSV, "=f(\"a\",1)", "name,time\n\"'=f(\"\"a\"\",1)\",-12.3\nshort,\n");
    expect_table(TABLE_CSV, "-1+1", "name,time\n'-1+1,-12.3\nshort,\n");
}

Test(export, survives_text_that_is_not_utf8)
{
    cr_assert_str_eq(json_string_value(export_text("caf\xe9")), "caf?");
    cr_assert_str_eq(json_string_value(export_text("café")), "café");
}

Test(text, printable_replaces_every_control_and_keeps_other_characters)
{
    char *text = text_printable("a\tb\xc2\x9b"
                                "c\xef\xbf\xbe\xc2\xa3\xef\xbf\xbd");
    cr_expect_str_eq(text, "a?b?c?\xc2\xa3\xef\xbf\xbd");
    free(text);
}
