#include "runner/score.h"

#include <math.h>
#include <snug/align.h>
#include <string.h>

struct estimate score_time(const struct row *row, size_t contender)
{
    const struct sample *times = &row->results[contender].figure;
    return row->group->takes_best ? (struct estimate){sample_quantile(times, 0), NAN}
                                  : sample_estimate(times);
}

struct estimate score_ratio(const struct row *row, size_t contender)
{
    if (row->group->takes_best)
        return (struct estimate){score_time(row, contender).value / score_time(row, 0).value, NAN};
    return sample_ratio(&row->results[contender].figure, &row->results[0].figure);
}

double score_against_best(const struct suite *suite, const struct row *row)
{
    double best = NAN;
    for (size_t i = 1; i < suite->contenders.count; i++)
        if (!suite->contenders.list[i].is_snug)
            best = fmin(best, score_ratio(row, i).value);
    return best;
}

struct estimate score_over_baseline(const struct suite *suite, const struct row *row,
                                    size_t contender)
{
    const struct row *baseline = row->baseline ? suite_find(suite, row->baseline) : row;
    return sample_ratio(&row->results[contender].figure, &baseline->results[contender].figure);
}

double score_waste(const struct row *row, size_t contender)
{
    size_t rounded = SNUG_ALIGN_UP(row->block.align, row->block.size);
    return sample_estimate(&row->results[contender].figure).value / (double)rounded - 1;
}

void total_add(struct total *total, double value)
{
    if (isnan(value)) {
        total->is_partial = true;
    } else {
        total->sum += value;
        total->count++;
    }
}

double total_mean(struct total total)
{
    return total.count > 0 ? total.sum / total.count : NAN;
}

struct mean score_mean_ratio(const struct suite *suite, const struct group *group, size_t contender)
{
    struct total logs = {};
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        total_add(&logs, log(score_ratio(row, contender).value));
    }
    return (struct mean){exp(total_mean(logs)), logs.is_partial};
}

size_t score_peak_reference(const struct suite *suite)
{
    for (size_t i = 0; i < suite->contenders.count; i++)
        if (!strcmp(suite->contenders.list[i].name, "glibc"))
            return i;
    return 0;
}

struct mean score_mean_peak(const struct suite *suite, const struct group *group, size_t contender)
{
    struct total logs = {};
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        const struct sample *reference = &row->results[score_peak_reference(suite)].peak_bytes;
        total_add(&logs, log(sample_ratio(&row->results[contender].peak_bytes, reference).value));
    }
    return (struct mean){exp(total_mean(logs)), logs.is_partial};
}

const struct band score_bands[BAND_COUNT] = {
    {"16 B to 128 B", 16, 128},
    {"128 B to 1 KiB", 128, 1 << 10},
    {"1 KiB to 8 KiB", 1 << 10, 8 << 10},
    {"8 KiB to 64 KiB", 8 << 10, 64 << 10},
    {"64 KiB to 512 KiB", 64 << 10, 512 << 10},
    {"mean", 16, 512 << 10},
};

struct mean score_mean_waste(const struct suite *suite, size_t contender, const struct band *band)
{
    struct total waste = {};
    for (const struct row *row = nullptr;
         (row = suite_next(suite, group_find("footprint"), row));) {
        if (band->least <= row->block.size && row->block.size < band->end)
            total_add(&waste, score_waste(row, contender));
    }
    return (struct mean){total_mean(waste), waste.is_partial};
}

const struct row *score_worst_row(const struct suite *suite, const struct group *group)
{
    const struct row *worst = nullptr;
    double lowest = INFINITY;
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        double ratio = score_against_best(suite, row);
        if (ratio < lowest) {
            lowest = ratio;
            worst = row;
        }
    }
    return worst;
}
