#include "runner/tables.h"

#include "measure/text.h"
#include "runner/machine.h"
#include "runner/standings.h"

#include <stdlib.h>

/* Descriptions would make a terminal's lines too long; --list shows them. */
static void add_names(const struct page *page, struct table *table, const char *name,
                      const char *description)
{
    table_add(table, "%s", name);
    table->text_columns = 1;
    if (page->style == TABLE_MARKDOWN) {
        table_add(table, "%s", description);
        table->text_columns++;
    }
}

static void add_percent(struct table *table, struct mean mean)
{
    mean.value *= 100;
    page_add_mean(table, mean, "%");
}

static void add_mean_ratios(struct table *table, const struct suite *suite,
                            const struct group *group)
{
    for (size_t i = 1; i < suite->contenders.count; i++)
        page_add_mean(table, score_mean_ratio(suite, group, i), "x");
}

static void print_times(const struct page *page, const struct suite *suite,
                        const struct group *group)
{
    struct table table = {};
    add_names(page, &table, "row", "what");
    page_add_contenders(&table, suite, 0);
    table_add(&table, "best peer");
    table_end_row(&table);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        add_names(page, &table, row->name, row->description);
        for (size_t i = 0; i < suite->contenders.count; i++) {
            /* With no time of snug's to divide by, a peer's own time stands. */
            if (i == 0 || row->results[0].failure)
                table_add_estimate(&table, score_time(row, i),
                                   group->kind == GROUP_PROGRAMS ? " s" : " ns");
            else
                table_add_estimate(&table, score_ratio(row, i), "x");
        }
        page_add_mean(&table, (struct mean){score_against_best(suite, row), false}, "x");
        table_end_row(&table);
    }
    add_names(page, &table, "geometric mean", "");
    table_add(&table, "%s", "");
    add_mean_ratios(&table, suite, group);
    table_end_row(&table);
    char *caption = text_format(
        "snug's time, then each peer's time over snug's. Runs of each: %zu; the %s counts.",
        suite_repeats(suite, group), group->takes_best ? "best" : "median");
    page_print_table(page, caption, &table);
    free(caption);
}

static void print_baselines(const struct page *page, const struct suite *suite,
                            const struct group *group)
{
    struct table table = {.text_columns = 2};
    table_add(&table, "row");
    table_add(&table, "over");
    page_add_contenders(&table, suite, 0);
    table_end_row(&table);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        if (!row->baseline)
            continue;
        table_add(&table, "%s", row->name);
        table_add(&table, "%s", row->baseline);
        for (size_t i = 0; i < suite->contenders.count; i++)
            table_add_estimate(&table, score_over_baseline(suite, row, i), "x");
    }
    page_print_table(page, "Each allocator's time on a row over its own time on another.", &table);
}

static void print_peaks(const struct page *page, const struct suite *suite,
                        const struct group *group)
{
    struct table table = {.text_columns = 1};
    table_add(&table, "row");
    page_add_contenders(&table, suite, 0);
    table_end_row(&table);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        table_add(&table, "%s", row->name);
        for (size_t i = 0; i < suite->contenders.count; i++) {
            struct estimate peak = sample_estimate(&row->results[i].peak_bytes);
            peak.value /= 1 << 20;
            table_add_estimate(&table, peak, "");
        }
    }
    table_add(&table, "geometric mean over %s",
              suite->contenders.list[score_peak_reference(suite)].name);
    for (size_t i = 0; i < suite->contenders.count; i++)
        page_add_mean(&table, score_mean_peak(suite, group, i), "x");
    page_print_table(page, "Peak resident memory in MiB.", &table);
}

static void print_footprint(const struct page *page, const struct suite *suite,
                            const struct group *group)
{
    struct table table = {.text_columns = 1};
    table_add(&table, "sizes");
    page_add_contenders(&table, suite, 0);
    table_end_row(&table);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        if (!page->is_detailed)
            break;
        table_add(&table, "%s", row->description);
        for (size_t i = 0; i < suite->contenders.count; i++)
            add_percent(&table, (struct mean){score_waste(row, i), row->results[i].failure});
    }
    for (const struct band *band = score_bands; band < score_bands + BAND_COUNT; band++) {
        table_add(&table, "%s", band->name);
        for (size_t i = 0; i < suite->contenders.count; i++)
            add_percent(&table, score_mean_waste(suite, i, band));
    }
    page_print_table(page, "Resident bytes beyond the size rounded to its alignment.", &table);
}

static void print_access(const struct page *page, const struct suite *suite,
                         const struct group *group)
{
    struct table table = {};
    add_names(page, &table, "row", "what");
    table_add(&table, "time");
    table_add(&table, "ratio");
    table_end_row(&table);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        add_names(page, &table, row->name, row->description);
        table_add_estimate(&table, sample_estimate(&row->results[0].figure), " ns");
        if (row->baseline)
            table_add_estimate(&table, score_over_baseline(suite, row, 0), "x");
        table_end_row(&table);
    }
    page_print_table(page, "Time per access, and that time over the aligned or padded case.",
                     &table);
}

static void print_failures(const struct page *page, const struct suite *suite,
                           const struct group *group)
{
    struct table table = {.text_columns = 3};
    table_add_row(&table, (const char *[]){"row", "allocator", "cause"}, 3);
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        for (size_t i = 0; i < suite_contenders(suite, group); i++) {
            if (!row->results[i].failure)
                continue;
            table_add(&table, "%s", row->name);
            table_add(&table, "%s", suite->contenders.list[i].name);
            table_add(&table, "%s", row->results[i].failure);
        }
    }
    page_print_table(page, "Failures. A mean marked (part) leaves these rows out.", &table);
}

void tables_print_group(const struct page *page, const struct suite *suite,
                        const struct group *group)
{
    if (!suite_rows_run(suite, group))
        return;
    page_print_title(page, group->title);
    if (group->kind == GROUP_FOOTPRINT) {
        print_footprint(page, suite, group);
    } else if (group->kind == GROUP_RANDOM) {
        standings_print(page, suite, group);
    } else if (group->kind == GROUP_ACCESS) {
        print_access(page, suite, group);
    } else {
        print_times(page, suite, group);
        print_baselines(page, suite, group);
        if (group->kind == GROUP_PROGRAMS || page->is_detailed)
            print_peaks(page, suite, group);
    }
    print_failures(page, suite, group);
}

static void add_group_name(struct table *table, const struct suite *suite,
                           const struct group *group)
{
    size_t rows = 0, run = suite_rows_run(suite, group);
    for (size_t i = 0; i < suite->count; i++)
        rows += suite->rows[i].group == group;
    if (run == rows)
        table_add(table, "%s", group->name);
    else
        table_add(table, "%s (%zu of %zu rows)", group->name, run, rows);
}

void tables_print_summary(const struct page *page, const struct suite *suite)
{
    struct table table = {.text_columns = 1};
    table_add(&table, "group");
    page_add_contenders(&table, suite, 1);
    table_add(&table, "worst row against its best peer");
    table_end_row(&table);
    for (const struct group *group = groups; group < groups + group_count; group++) {
        bool is_timed = group->kind != GROUP_FOOTPRINT && group->kind != GROUP_ACCESS;
        if (!is_timed || !suite_rows_run(suite, group))
            continue;
        add_group_name(&table, suite, group);
        add_mean_ratios(&table, suite, group);
        const struct row *worst = score_worst_row(suite, group);
        if (worst)
            table_add(&table, "%s %.2fx", worst->name, score_against_best(suite, worst));
        table_end_row(&table);
    }
    if (table.count > table.columns)
        page_print_title(page, "Summary");
    page_print_table(
        page, "Geometric mean of each peer's time over snug's. Above 1, snug is faster.", &table);
}

static void add_fact(struct table *table, const char *name, const char *value)
{
    table_add(table, "%s", name);
    table_add(table, "%s", value && *value ? value : "version unknown");
    table_end_row(table);
}

void tables_print_setup(const struct page *page, const struct suite *suite)
{
    struct table table = {.text_columns = 2};
    add_fact(&table, "what", "as measured");
    for (size_t i = 0; i < MACHINE_FACTS; i++)
        add_fact(&table, machine_facts()[i].name, machine_facts()[i].value);
    for (size_t i = 0; i < suite->contenders.count; i++)
        add_fact(&table, suite->contenders.list[i].name, suite->contenders.list[i].version);
    for (const struct row *row = nullptr; (row = suite_next(suite, group_find("programs"), row));) {
        add_fact(&table, row->name, row->version);
    }

    char *caption =
        text_format("Seed %zu, about %zu ms timed in each run. ± is half the interquartile range.",
                    suite->settings.seed, suite->settings.milliseconds);
    page_print_title(page, "Set-up");
    page_print_table(page, caption, &table);
    free(caption);
}
