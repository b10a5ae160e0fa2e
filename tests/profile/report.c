#include "profile/report.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static struct profile_table *table;
static struct histogram *histogram;
static char text[REPORT_BYTES];

static void create(void)
{
    table = profile_table_create((struct profile_options){1, .has_histogram = true}, nullptr);
    histogram = profile_table_histogram(table);
}

/* The report, with each run of spaces made one. */
static const char *squeezed(const char *name, bool is_json)
{
    struct report_subject subject = {name, 7, 4096};
    size_t length = report_format(table, subject, is_json, text), kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ' || (text[kept - 1] != ' ' && text[kept - 1] != '\n'))
            text[kept++] = text[i];
    text[kept] = '\0';
    return text;
}

/* Five requests, of which one at 64 is live. */
static void add_example(void)
{
    histogram_add(histogram, 0, 0, 16);
    histogram_add(histogram, 0, 16, 16);
    histogram_add(histogram, 0, 17, 32);
    histogram_add(histogram, 64, 100, 128);
    histogram_add(histogram, 64, 100, 128);
    struct profile_process *process;
    table->newest_process = profile_table_append(table, sizeof *process);
    process = profile_table_at(table, table->newest_process, sizeof *process);
    process->peaks = 1;
    process->newest_site = profile_table_append(table, sizeof(struct profile_site));
    *profile_next_site(table, process, nullptr) =
        (struct profile_site){.live = {{1, 128, 16, 12}}, .align = 64};
}

Test(report, sums_by_alignment_and_size, .init = create)
{
    add_example();
    cr_assert_str_eq(squeezed("title", false),
                     "snug report: title (process 7)\n"
                     "Peak memory: 128 bytes in live blocks, 4096 bytes resident\n"
                     "Waste at the peak: 16 bytes from alignment, 12 from rounding\n\n"
                     "By alignment:\n"
                     "align live at the peak alignment waste rounding waste all blocks all waste\n"
                     "default 0 0 0 3 31\n"
                     "64 128 16 12 2 56\n\n"
                     "Every allocation, freed or not:\n"
                     "align size blocks bytes asked bytes given waste share\n"
                     "default 0-16 2 16 32 16 50.0%\n"
                     "default 17-32 1 17 32 15 46.9%\n"
                     "64 65-128 2 200 256 56 21.9%\n"
                     "total 5 233 320 87 27.2%\n\n"
                     "Requests that waste most:\n"
                     "align size blocks given each waste share\n"
                     "64 100 2 128 56 21.9%\n"
                     "default 0 1 16 16 100.0%\n"
                     "default 17 1 32 15 46.9%\n\n");
}

Test(report, keeps_a_name_as_text, .init = create)
{
    const char *name = "a\"\\\033[2J\302\233\303\251";
    cr_assert_not_null(strstr(squeezed(name, false), ": a\"\\?[2J?\303\251 (process"));
    cr_assert_not_null(strstr(squeezed(name, true), "{\"program\":\"a\\\"\\\\?[2J???\","));
}

Test(report, lists_the_ten_worst_in_order, .init = create)
{
    for (size_t i = 0; i < 100; i++)
        histogram_add(histogram, 4096, 4096 - (1 + i * 37 % 100), 4096);
    const char *line = strstr(squeezed("", false), "given each");
    for (int waste = 100; waste > 90; waste--) {
        char expected[64];
        int length = snprintf(expected, sizeof expected, "4096 %d 1 4096 %d ", 4096 - waste, waste);
        line = strchr(line, '\n') + 1;
        cr_assert_eq(strncmp(line, expected, (size_t)length), 0);
    }
    cr_assert_str_eq(strchr(line, '\n'), "\n\n");
}

Test(report, totals_stay_exact_when_requests_overflow, .init = create)
{
    for (size_t size = 1; size <= 2 * HISTOGRAM_REQUESTS; size++)
        histogram_add(histogram, 0, size, size + 1);
    uint64_t listed = 0;
    for (size_t i = 0; i < HISTOGRAM_REQUESTS; i++)
        listed += histogram->requests[i].waste;
    cr_assert_eq(listed + histogram->unlisted_waste, 2 * HISTOGRAM_REQUESTS);
    cr_assert_not_null(
        strstr(squeezed("", false), "total 131072 8590000128 8590131200 131072 0.0%"));
    cr_assert_not_null(strstr(text, "Too many distinct requests"));
}

Test(report, has_room_for_every_line, .init = create)
{
    for (size_t align = 1; align; align <<= 1)
        for (size_t size = 1; size; size <<= 1)
            histogram_add(histogram, align, size - 1, size);
    for (int is_json = 0; is_json < 2; is_json++) {
        size_t length = report_format(table, (struct report_subject){"", 1, 0}, is_json, text);
        cr_assert_lt(length, REPORT_BYTES - 1);
        cr_assert_str_eq(text + length - 2, is_json ? "}\n" : "\n\n");
    }
}
