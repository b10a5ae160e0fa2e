#include "runner/scoreboard.h"

#include "measure/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct metric_names metrics[METRIC_COUNT] = {
    {"seconds", "Processor time in seconds"},
    {"peak_mib", "Peak resident memory in MiB"},
    {"trimmed_mib", "Resident memory after a trim, in MiB"},
    {"address_mib", "Peak address space in MiB"},
};

const struct bound bounds[BOUND_COUNT] = {
    {"time_glibc", "time: 1.25x glibc's", METRIC_TIME, OVER_GLIBC, 1.25, 0},
    {"time_best_peer", "time: 2x the best peer's", METRIC_TIME, OVER_BEST_PEER, 2, 0},
    {"peak", "peak: 1.25x the larger of glibc's and the leanest other's + 8 MiB", METRIC_PEAK,
     OVER_GLIBC_OR_BEST_OTHER, 1.25, 8},
    {"trimmed", "after a trim: 1.25x glibc's + 8 MiB", METRIC_TRIMMED, OVER_GLIBC, 1.25, 8},
};

static const struct row *next_row(const struct suite *suite, const struct row *row)
{
    return suite_next(suite, group_find("random"), row);
}

const struct sample *scoreboard_runs(const struct row *row, size_t contender, enum metric metric)
{
    const struct result *result = &row->results[contender];
    return metric == METRIC_TIME ? &result->figure : &result->more_figures[metric - 1];
}

double scoreboard_figure(const struct row *row, size_t contender, enum metric metric)
{
    return sample_quantile(scoreboard_runs(row, contender, metric), 0);
}

struct mean scoreboard_mean(const struct suite *suite, size_t contender, enum metric metric)
{
    struct total logs = {};
    for (const struct row *row = nullptr; (row = next_row(suite, row));)
        total_add(&logs, log(scoreboard_figure(row, contender, metric) /
                             scoreboard_figure(row, 0, metric)));
    return (struct mean){exp(total_mean(logs)), logs.is_partial};
}

double scoreboard_share(const struct suite *suite, const struct row *row, size_t contender,
                        const struct bound *bound)
{
    if (row->results[contender].failure)
        return INFINITY;
    double glibc = NAN, best_peer = NAN, best_other = NAN;
    for (size_t i = 0; i < suite->contenders.count; i++) {
        double figure = scoreboard_figure(row, i, bound->metric);
        bool is_peer = i != contender && !suite->contenders.list[i].is_snug;
        if (!strcmp(suite->contenders.list[i].name, "glibc"))
            glibc = figure;
        else if (is_peer)
            best_other = fmin(best_other, figure);
        if (is_peer)
            best_peer = fmin(best_peer, figure);
    }
    const double references[] = {glibc, best_peer, fmax(glibc, best_other)};
    return scoreboard_figure(row, contender, bound->metric) /
           (bound->factor * references[bound->reference] + bound->allowance);
}

double scoreboard_breaches(const struct suite *suite, size_t contender, const struct bound *bound)
{
    struct total breaches = {};
    for (const struct row *row = nullptr; (row = next_row(suite, row));) {
        double share = scoreboard_share(suite, row, contender, bound);
        total_add(&breaches, isnan(share) ? NAN : (double)(share > 1));
    }
    return breaches.count > 0 ? breaches.sum : NAN;
}

static int worst_first(const void *left, const void *right)
{
    /* fmax puts NAN last. */
    double a = fmax(((const struct standing *)left)->share, 0),
           b = fmax(((const struct standing *)right)->share, 0);
    return (a < b) - (a > b);
}

struct standing *scoreboard_rank(const struct suite *suite, enum metric metric)
{
    const struct bound best_peer = {.metric = metric, .reference = OVER_BEST_PEER, .factor = 1};
    struct standing *standings = must_have(calloc(suite->count, sizeof *standings));
    size_t count = 0;
    for (const struct row *row = nullptr; (row = next_row(suite, row));) {
        double share =
            metric == METRIC_ADDRESSES ? scoreboard_share(suite, row, 0, &best_peer) : NAN;
        for (const struct bound *bound = bounds; bound < bounds + BOUND_COUNT; bound++)
            if (bound->metric == metric)
                share = fmax(share, scoreboard_share(suite, row, 0, bound));
        standings[count++] = (struct standing){row, share};
    }
    qsort(standings, count, sizeof *standings, worst_first);
    return standings;
}
