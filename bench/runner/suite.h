/* The rows of the benchmark suite, and their results once they have run. */
#ifndef SNUG_SUITE_H
#define SNUG_SUITE_H

#include "measure/block.h"
#include "measure/race.h"

enum group_kind {
    GROUP_WORKLOADS, /* nanoseconds per operation */
    GROUP_RANDOM,    /* the figures of scoreboard.h */
    GROUP_PROGRAMS,  /* seconds */
    GROUP_FOOTPRINT, /* resident bytes per block */
    GROUP_ACCESS,    /* nanoseconds per access, on one contender only */
};

struct group {
    const char *name, *title;
    enum group_kind kind;
    bool is_headline;   /* by default it is repeated more */
    bool is_on_request; /* it runs only if named */
    bool takes_best; /* of the runs, not their median: the cost of first touches varies so much */
};

extern const struct group groups[];
extern const size_t group_count;

struct row {
    const struct group *group;
    const char *name, *description;
    const char *baseline; /* the name of another row, or NULL */
    const char *version;  /* of a real program */
    struct trial trial;
    struct block block; /* for a footprint row, in place of the trial */
    bool is_chosen;
    struct result *results; /* one per contender; NULL until it has run */
};

struct settings {
    size_t seed, milliseconds, repeats, headline_repeats, program_repeats, grid_cells,
        footprint_bytes;
    size_t first_seed, last_seed;        /* of the random workloads */
    const char *const *workload_options; /* ends with NULL */
};

/* The first contender is the snug under test, and ratios are over its figure. */
struct suite {
    struct settings settings;
    struct contenders contenders;
    size_t count;
    struct row *rows;
};

/* The group's first row after `row` (or from the start, for NULL) that has run; NULL at the end. */
struct row *suite_next(const struct suite *suite, const struct group *group, const struct row *row);

/* NULL if there is none. */
const struct group *group_find(const char *name);
struct row *suite_find(const struct suite *suite, const char *name);

void suite_add(struct suite *suite, struct row row);

/* Chooses the groups and rows whose names match a shell-style pattern, and the rows' baselines.
 * With no patterns, chooses all that run by default. One that matches nothing ends the program. */
void suite_choose(struct suite *suite, char *const *patterns, size_t count);

void suite_run_group(struct suite *suite, const struct group *group);

/* How many contenders run a group's rows, how often, and how many of its rows have run. */
size_t suite_repeats(const struct suite *suite, const struct group *group);
size_t suite_contenders(const struct suite *suite, const struct group *group);
size_t suite_rows_run(const struct suite *suite, const struct group *group);

#endif
