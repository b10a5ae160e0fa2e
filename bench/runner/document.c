#include "runner/document.h"

#include "measure/export.h"
#include "runner/machine.h"
#include "runner/scoreboard.h"

static json_t *describe_random_result(const struct suite *suite, const struct row *row,
                                      size_t contender)
{
    json_t *shares = json_object(), *result = json_object();
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        json_t *runs = export_sample(scoreboard_runs(row, contender, metric));
        json_object_set_new(runs, "best", export_number(scoreboard_figure(row, contender, metric)));
        json_object_set_new(result, metrics[metric].key, runs);
    }
    for (const struct bound *bound = bounds; bound < bounds + BOUND_COUNT; bound++)
        json_object_set_new(shares, bound->key,
                            export_number(scoreboard_share(suite, row, contender, bound)));
    json_object_set_new(result, "over_bound", shares);
    return result;
}

static json_t *describe_random_means(const struct suite *suite, size_t contender)
{
    json_t *ratios = json_object(), *breaches = json_object();
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_object_set_new(ratios, metrics[metric].key,
                            export_number(scoreboard_mean(suite, contender, metric).value));
    for (const struct bound *bound = bounds; bound < bounds + BOUND_COUNT; bound++)
        json_object_set_new(breaches, bound->key,
                            export_number(scoreboard_breaches(suite, contender, bound)));
    return json_pack("{so so sb}", "ratios", ratios, "outside_bound", breaches, "partial",
                     scoreboard_mean(suite, contender, METRIC_TIME).is_partial);
}

static json_t *describe_result(const struct suite *suite, const struct row *row, size_t contender)
{
    const struct result *result = &row->results[contender];
    if (result->failure)
        return json_pack("{so}", "failure", export_text(result->failure));
    if (row->group->kind == GROUP_RANDOM)
        return describe_random_result(suite, row, contender);
    if (row->group->kind == GROUP_FOOTPRINT)
        return json_pack("{sf sf so}", "resident_bytes", result->figure.values[0], "usable_bytes",
                         result->more_figures[0].values[0], "waste",
                         export_number(score_waste(row, contender)));
    return json_pack("{so so so}", row->group->kind == GROUP_PROGRAMS ? "seconds" : "nanoseconds",
                     export_sample(&result->figure), "ratio",
                     export_estimate(score_ratio(row, contender)), "peak_bytes",
                     export_sample(&result->peak_bytes));
}

static json_t *describe_means(const struct suite *suite, const struct group *group,
                              size_t contender)
{
    if (group->kind == GROUP_RANDOM)
        return describe_random_means(suite, contender);
    if (group->kind == GROUP_FOOTPRINT) {
        struct mean waste = score_mean_waste(suite, contender, &score_bands[BAND_COUNT - 1]);
        return json_pack("{so sb}", "waste", export_number(waste.value), "partial",
                         waste.is_partial);
    }
    struct mean ratio = score_mean_ratio(suite, group, contender);
    return json_pack("{so so sb}", "ratio", export_number(ratio.value), "peak_ratio",
                     export_number(score_mean_peak(suite, group, contender).value), "partial",
                     ratio.is_partial);
}

static json_t *describe_group(const struct suite *suite, const struct group *group)
{
    json_t *rows = json_array(), *means = json_array();
    for (const struct row *row = nullptr; (row = suite_next(suite, group, row));) {
        json_t *results = json_array();
        for (size_t i = 0; i < suite_contenders(suite, group); i++)
            json_array_append_new(results, describe_result(suite, row, i));
        json_array_append_new(rows,
                              json_pack("{ss ss ss* ss* so}", "name", row->name, "description",
                                        row->description, "baseline", row->baseline, "version",
                                        row->version, "results", results));
    }
    for (size_t i = 0; group->kind != GROUP_ACCESS && i < suite->contenders.count; i++)
        json_array_append_new(means, describe_means(suite, group, i));
    return json_pack("{ss so so}", "name", group->name, "means", means, "rows", rows);
}

void document_print(const struct suite *suite, FILE *stream)
{
    json_t *machine = json_object(), *contenders = json_array(), *results = json_array();
    for (size_t i = 0; i < MACHINE_FACTS; i++)
        json_object_set_new(machine, machine_facts()[i].name,
                            export_text(machine_facts()[i].value));
    for (size_t i = 0; i < suite->contenders.count; i++)
        json_array_append_new(contenders, export_contender(&suite->contenders.list[i]));
    for (const struct group *group = groups; group < groups + group_count; group++)
        if (suite_rows_run(suite, group))
            json_array_append_new(results, describe_group(suite, group));
    export_print(json_pack("{so sI sI so so}", "machine", machine, "seed",
                           (json_int_t)suite->settings.seed, "milliseconds",
                           (json_int_t)suite->settings.milliseconds, "contenders", contenders,
                           "groups", results),
                 stream);
}
