#include "runner/plots.h"

#include "measure/chart.h"
#include "measure/text.h"
#include "runner/scoreboard.h"

#include <math.h>
#include <stdlib.h>

static const char time_axis[] = "time over snug's (left is faster)";
static const char peak_axis[] = "peak memory over snug's (left is smaller)";

static void plot_footprint(const struct suite *suite, struct chart chart, int fd)
{
    const char *labels[BAND_COUNT];
    struct estimate points[BAND_COUNT * CONTENDER_LIMIT], *next = points;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        labels[band] = score_bands[band].name;
        for (size_t i = 0; i < suite->contenders.count; i++)
            *next++ =
                (struct estimate){100 * score_mean_waste(suite, i, &score_bands[band]).value, 0};
    }
    chart.rows = BAND_COUNT;
    chart.labels = labels;
    chart.panels[0] = (struct chart_panel){
        "resident bytes beyond the size rounded to its alignment, % (left is tighter)", points,
        false};
    chart_write(&chart, fd);
}

static double ratio_quantile(const struct suite *suite, const struct group *group, size_t contender,
                             enum metric metric, double share)
{
    struct sample ratios = {};
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        double ratio =
            scoreboard_figure(row, contender, metric) / scoreboard_figure(row, 0, metric);
        if (!isnan(ratio))
            sample_add(&ratios, ratio);
    }
    double quantile = sample_quantile(&ratios, share);
    sample_clear(&ratios);
    return quantile;
}

static void plot_random(const struct suite *suite, const struct group *group, struct chart chart,
                        int fd)
{
    static const char *const labels[] = {"snug's worst", "10th percentile", "median",
                                         "90th percentile", "snug's best"};
    static const double shares[COUNT_OF(labels)] = {0, 0.1, 0.5, 0.9, 1};
    struct estimate times[COUNT_OF(labels) * CONTENDER_LIMIT] = {}, peaks[COUNT_OF(times)] = {};
    for (size_t row = 0, next = 0; row < COUNT_OF(labels); row++) {
        for (size_t i = 0; i < suite->contenders.count; i++, next++) {
            times[next].value = ratio_quantile(suite, group, i, METRIC_TIME, shares[row]);
            peaks[next].value = ratio_quantile(suite, group, i, METRIC_PEAK, shares[row]);
        }
    }
    chart.rows = COUNT_OF(labels);
    chart.labels = labels;
    chart.panel_count = 2;
    chart.panels[0] = (struct chart_panel){time_axis, times, true};
    chart.panels[1] = (struct chart_panel){peak_axis, peaks, true};
    chart_write(&chart, fd);
}

static void plot_rows(const struct suite *suite, const struct group *group, struct chart chart,
                      int fd)
{
    size_t contenders = chart.contenders->count, rows = suite_rows_run(suite, group), next = 0;
    const char **labels = must_have(calloc(rows, sizeof *labels));
    struct estimate *times = must_have(calloc(rows * contenders, sizeof *times));
    struct estimate *peaks = must_have(calloc(rows * contenders, sizeof *peaks));
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        labels[chart.rows++] = row->name;
        for (size_t i = 0; i < contenders; i++, next++) {
            times[next] = group->kind == GROUP_ACCESS ? score_over_baseline(suite, row, i)
                                                      : score_ratio(row, i);
            peaks[next] = sample_ratio(&row->results[i].peak_bytes, &row->results[0].peak_bytes);
        }
    }
    chart.labels = labels;
    chart.panel_count = group->kind == GROUP_PROGRAMS ? 2 : 1;
    chart.panels[0] = (struct chart_panel){
        group->kind == GROUP_ACCESS ? "time over the aligned or padded case" : time_axis, times,
        true};
    chart.panels[1] = (struct chart_panel){peak_axis, peaks, true};
    chart_write(&chart, fd);
    free(labels);
    free(times);
    free(peaks);
}

void plots_write_group(const struct suite *suite, const struct group *group, int fd)
{
    struct contenders contenders = suite->contenders;
    contenders.count = suite_contenders(suite, group);
    if (group->kind == GROUP_ACCESS)
        contenders.list[0].name = ""; /* no allocator takes part, so there is no key */

    struct chart chart = {.title = group->title, .contenders = &contenders, .panel_count = 1};
    if (group->kind == GROUP_FOOTPRINT)
        plot_footprint(suite, chart, fd);
    else if (group->kind == GROUP_RANDOM)
        plot_random(suite, group, chart, fd);
    else
        plot_rows(suite, group, chart, fd);
}
