#include "runner/suite.h"

#include "measure/quantity.h"
#include "measure/text.h"

#include <err.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

const struct group groups[] = {
    {"random", "Random workloads", GROUP_RANDOM, .takes_best = true},
    {"aligned", "Aligned workloads", GROUP_WORKLOADS, .is_headline = true},
    {"plain", "Plain workloads", GROUP_WORKLOADS, .is_headline = true},
    {"fresh", "Filling fresh blocks", GROUP_WORKLOADS, .is_headline = true, .takes_best = true},
    {"columns", "Arrays walked in step", GROUP_WORKLOADS},
    {"parity", "Aligned against plain, at the same rounded size", GROUP_WORKLOADS,
     .is_headline = true},
    {"entry", "Entry points", GROUP_WORKLOADS},
    {"static", "Entry points with snug linked statically", GROUP_WORKLOADS},
    {"threads", "Start-up and many threads", GROUP_WORKLOADS},
    {"scaling", "Larger and older heaps", GROUP_WORKLOADS},
    {"programs", "Real programs", GROUP_PROGRAMS, .is_headline = true},
    {"footprint", "Footprint", GROUP_FOOTPRINT},
    {"access", "The cost of access", GROUP_ACCESS},
    {"split-atomics", "Split atomics, which stall the whole machine", GROUP_ACCESS,
     .is_on_request = true},
};
const size_t group_count = COUNT_OF(groups);

const struct group *group_find(const char *name)
{
    for (size_t i = 0; i < group_count; i++)
        if (!strcmp(groups[i].name, name))
            return &groups[i];
    return nullptr;
}

struct row *suite_find(const struct suite *suite, const char *name)
{
    for (struct row *row = suite->rows; row < suite->rows + suite->count; row++) {
        if (!strcmp(row->name, name))
            return row;
    }
    return nullptr;
}

void suite_add(struct suite *suite, struct row row)
{
    suite->rows = must_have(reallocarray(suite->rows, suite->count + 1, sizeof row));
    suite->rows[suite->count++] = row;
}

static bool matches(const struct row *row, const char *pattern)
{
    if (row->group->is_on_request)
        return !strcmp(pattern, row->group->name) || !strcmp(pattern, row->name);
    return !fnmatch(pattern, row->group->name, 0) || !fnmatch(pattern, row->name, 0);
}

static void choose_matching(struct suite *suite, const char *pattern)
{
    bool found = false;
    for (struct row *row = suite->rows; row < suite->rows + suite->count; row++) {
        if (!matches(row, pattern))
            continue;
        found = row->is_chosen = true;
        if (row->baseline)
            suite_find(suite, row->baseline)->is_chosen = true;
    }
    if (!found)
        errx(EXIT_USAGE, "no group or row is called '%s'; see --list", pattern);
}

size_t suite_repeats(const struct suite *suite, const struct group *group)
{
    if (group->kind == GROUP_FOOTPRINT)
        return 1;
    if (group->kind == GROUP_PROGRAMS)
        return suite->settings.program_repeats;
    return group->is_headline ? suite->settings.headline_repeats : suite->settings.repeats;
}

void suite_choose(struct suite *suite, char *const *patterns, size_t count)
{
    if (!count)
        choose_matching(suite, "*");
    for (size_t i = 0; i < count; i++)
        choose_matching(suite, patterns[i]);
    for (struct row *row = suite->rows; row < suite->rows + suite->count; row++) {
        if (row->is_chosen)
            race_plan(suite_repeats(suite, row->group) * suite_contenders(suite, row->group));
    }
}

void suite_run_group(struct suite *suite, const struct group *group)
{
    struct contenders contenders = suite->contenders;
    contenders.count = suite_contenders(suite, group);
    for (struct row *row = suite->rows; row < suite->rows + suite->count; row++) {
        if (row->group != group || !row->is_chosen)
            continue;
        if (group->kind == GROUP_FOOTPRINT)
            row->results =
                block_race_footprint(row->block, suite->settings.footprint_bytes, &contenders);
        else
            row->results =
                race_run(row->name, &row->trial, &contenders, suite_repeats(suite, group));
    }
}

struct row *suite_next(const struct suite *suite, const struct group *group, const struct row *row)
{
    for (size_t i = row ? (size_t)(row - suite->rows) + 1 : 0; i < suite->count; i++)
        if (suite->rows[i].group == group && suite->rows[i].results)
            return &suite->rows[i];
    return nullptr;
}

size_t suite_contenders(const struct suite *suite, const struct group *group)
{
    return group->kind == GROUP_ACCESS ? 1 : suite->contenders.count;
}

size_t suite_rows_run(const struct suite *suite, const struct group *group)
{
    size_t count = 0;
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));)
        count++;
    return count;
}
