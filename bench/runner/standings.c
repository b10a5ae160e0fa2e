#include "runner/standings.h"

#include "measure/text.h"
#include "runner/scoreboard.h"

#include <math.h>
#include <stdlib.h>

enum { WORST_SHOWN = 8 };

static void print_metric(const struct page *page, const struct suite *suite, enum metric metric,
                         size_t shown)
{
    struct table table = {.text_columns = 2};
    table_add(&table, "row");
    table_add(&table, "what");
    page_add_contenders(&table, suite, 0);
    table_add(&table, metric == METRIC_ADDRESSES ? "over the least" : "over its bound");
    table_end_row(&table);

    struct standing *standings = scoreboard_rank(suite, metric);
    for (const struct standing *standing = standings; standing < standings + shown; standing++) {
        table_add(&table, "%s", standing->row->name);
        table_add(&table, "%s", standing->row->description);
        for (size_t i = 0; i < suite->contenders.count; i++)
            table_add_estimate(
                &table, (struct estimate){scoreboard_figure(standing->row, i, metric), NAN}, "");
        page_add_mean(&table, (struct mean){standing->share, false}, "x");
    }
    free(standings);

    char *caption = text_format("%s, snug's worst first.", metrics[metric].title);
    page_print_table(page, caption, &table);
    free(caption);
}

static void print_means(const struct page *page, const struct suite *suite,
                        const struct group *group)
{
    static const char *const names[METRIC_COUNT] = {"processor time", "peak memory",
                                                    "memory after a trim", "address space"};
    struct table table = {.text_columns = 1};
    table_add(&table, "figure");
    page_add_contenders(&table, suite, 1);
    table_end_row(&table);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        table_add(&table, "%s", names[metric]);
        for (size_t i = 1; i < suite->contenders.count; i++)
            page_add_mean(&table, scoreboard_mean(suite, i, metric), "x");
    }
    char *caption = text_format("Each peer's figure over snug's: geometric means of %zu workloads, "
                                "best run of %zu. Above 1, snug is better.",
                                suite_rows_run(suite, group), suite_repeats(suite, group));
    page_print_table(page, caption, &table);
    free(caption);
}

static void print_bounds(const struct page *page, const struct suite *suite)
{
    struct table table = {.text_columns = 1};
    table_add(&table, "bound");
    page_add_contenders(&table, suite, 0);
    table_end_row(&table);
    for (const struct bound *bound = bounds; bound < bounds + BOUND_COUNT; bound++) {
        table_add(&table, "%s", bound->title);
        for (size_t i = 0; i < suite->contenders.count; i++) {
            double breaches = scoreboard_breaches(suite, i, bound);
            table_add(&table, isnan(breaches) ? "-" : "%.0f", breaches);
        }
    }
    page_print_table(page, "Workloads outside each bound.", &table);
}

void standings_print(const struct page *page, const struct suite *suite, const struct group *group)
{
    size_t rows = suite_rows_run(suite, group);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        print_metric(page, suite, metric,
                     page->is_detailed || rows < WORST_SHOWN ? rows : WORST_SHOWN);
    print_means(page, suite, group);
    print_bounds(page, suite);
}
