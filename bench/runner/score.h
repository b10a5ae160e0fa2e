/* Figures derived from the suite's results. Each is NAN where a run that it needs failed. */
#ifndef SNUG_SCORE_H
#define SNUG_SCORE_H

#include "runner/suite.h"

struct estimate score_time(const struct row *row, size_t contender);

/* A contender's time over snug's: above 1, snug is faster. */
struct estimate score_ratio(const struct row *row, size_t contender);

/* The lowest of those among contenders that are not a build of snug. */
double score_against_best(const struct suite *suite, const struct row *row);

/* A contender's time on a row over its own time on the row's baseline. */
struct estimate score_over_baseline(const struct suite *suite, const struct row *row,
                                    size_t contender);

/* Resident bytes beyond the size rounded to the alignment, as a share of that rounded size. */
double score_waste(const struct row *row, size_t contender);

struct total {
    double sum, count;
    bool is_partial; /* a NAN was left out */
};

void total_add(struct total *total, double value);
double total_mean(struct total total);

struct mean {
    double value;
    bool is_partial; /* it leaves out rows that failed */
};

/* Geometric means over a group: of score_ratio, and of peak memory over glibc's (over snug's if
 * glibc did not run). */
struct mean score_mean_ratio(const struct suite *suite, const struct group *group,
                             size_t contender);
struct mean score_mean_peak(const struct suite *suite, const struct group *group, size_t contender);
size_t score_peak_reference(const struct suite *suite);

struct band {
    const char *name;
    size_t least, end;
};

/* Ranges of size that divide the footprint grid, and last the whole of it. */
enum { BAND_COUNT = 6 };
extern const struct band score_bands[BAND_COUNT];

/* The arithmetic mean of score_waste over a band's rows. */
struct mean score_mean_waste(const struct suite *suite, size_t contender, const struct band *band);

/* The row with the lowest score_against_best, or NULL. */
const struct row *score_worst_row(const struct suite *suite, const struct group *group);

#endif
