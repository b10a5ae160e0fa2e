#include "report/histogram.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static struct histogram histogram;
static char text[HISTOGRAM_TEXT_BYTES];

/* The report, with each run of spaces made one. */
static const char *squeezed(void)
{
    size_t length = histogram_format(&histogram, "title", 4096, text), kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ' || (text[kept - 1] != ' ' && text[kept - 1] != '\n'))
            text[kept++] = text[i];
    text[kept] = '\0';
    return text;
}

Test(histogram, sums_by_alignment_and_size)
{
    histogram_add(&histogram, 0, 0, 16, 16);
    histogram_add(&histogram, 0, 16, 16, 32);
    histogram_add(&histogram, 0, 17, 32, 64);
    histogram_add(&histogram, 64, 100, 128, 192);
    histogram_add(&histogram, 64, 100, 128, 128);
    cr_assert_str_eq(squeezed(), "snug report: title\n"
                                 "Peak memory: 192 bytes in live blocks, 4096 bytes resident\n\n"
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

Test(histogram, lists_the_ten_worst_in_order)
{
    for (size_t i = 0; i < 100; i++) {
        size_t waste = 1 + i * 37 % 100;
        histogram_add(&histogram, 4096, 4096 - waste, 4096, 0);
    }
    const char *line = strstr(squeezed(), "given each");
    for (int waste = 100; waste > 90; waste--) {
        char expected[64];
        int length = snprintf(expected, sizeof expected, "4096 %d 1 4096 %d ", 4096 - waste, waste);
        line = strchr(line, '\n') + 1;
        cr_assert_eq(strncmp(line, expected, (size_t)length), 0);
    }
    cr_assert_str_eq(strchr(line, '\n'), "\n\n");
}

Test(histogram, totals_stay_exact_when_requests_overflow)
{
    for (size_t size = 1; size <= 2 * HISTOGRAM_REQUESTS; size++)
        histogram_add(&histogram, 0, size, size + 1, 0);
    uint64_t listed = 0;
    for (size_t i = 0; i < HISTOGRAM_REQUESTS; i++)
        listed += histogram.requests[i].waste;
    cr_assert_eq(listed + histogram.unlisted_waste, 2 * HISTOGRAM_REQUESTS);
    cr_assert_not_null(strstr(squeezed(), "total 131072 8590000128 8590131200 131072 0.0%"));
    cr_assert_not_null(strstr(text, "Too many distinct requests"));
}

Test(histogram, has_room_for_every_line)
{
    for (size_t align = 1; align; align <<= 1)
        for (size_t size = 1; size; size <<= 1)
            histogram_add(&histogram, align, size - 1, size, size);
    size_t length = histogram_format(&histogram, "title", 0, text);
    cr_assert_lt(length, HISTOGRAM_TEXT_BYTES - 1);
    cr_assert_str_eq(text + length - 2, "\n\n");
}
