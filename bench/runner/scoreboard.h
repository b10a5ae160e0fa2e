/* The figures of the random workloads, and the bounds that snug means to keep on each of them. */
#ifndef SNUG_SCOREBOARD_H
#define SNUG_SCOREBOARD_H

#include "runner/score.h"

/* In the order in which the workload prints them. */
enum metric { METRIC_TIME, METRIC_PEAK, METRIC_TRIMMED, METRIC_ADDRESSES, METRIC_COUNT };

extern const struct metric_names {
    const char *key, *title;
} metrics[METRIC_COUNT];

/* What a bound is relative to. Peers are the other contenders that are not a build of snug. */
enum reference { OVER_GLIBC, OVER_BEST_PEER, OVER_GLIBC_OR_BEST_OTHER };

enum { BOUND_COUNT = 4 };
extern const struct bound {
    const char *key, *title;
    enum metric metric;
    enum reference reference;
    double factor, allowance;
} bounds[BOUND_COUNT];

const struct sample *scoreboard_runs(const struct row *row, size_t contender, enum metric metric);

/* The best run's figure; NAN after a failure. */
double scoreboard_figure(const struct row *row, size_t contender, enum metric metric);

/* The geometric mean of a contender's figure over snug's. */
struct mean scoreboard_mean(const struct suite *suite, size_t contender, enum metric metric);

/* A contender's figure over the most that the bound allows: infinite after a failure of its own,
 * and NAN if the reference did not run. */
double scoreboard_share(const struct suite *suite, const struct row *row, size_t contender,
                        const struct bound *bound);

/* How many rows break the bound; NAN if it could be applied to none. */
double scoreboard_breaches(const struct suite *suite, size_t contender, const struct bound *bound);

struct standing {
    const struct row *row;
    double share; /* snug's, of the tightest bound; with none, its figure over the best peer's */
};

/* The rows that have run, worst first. The caller frees the array. */
struct standing *scoreboard_rank(const struct suite *suite, enum metric metric);

#endif
