#include "measure/race.h"

#include "measure/server.h"
#include "measure/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static size_t runs_planned, runs_done;

void race_plan(size_t runs)
{
    runs_planned += runs;
}

static void show_progress(const char *label, const char *name)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, ERASE_LINE "[%zu/%zu] %.30s on %.24s", runs_done, runs_planned, label,
                name);
}

static void hide_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}

/* Returns why the outcome does not count, or NULL once it is added. */
static const char *record(struct result *result, const struct trial *trial,
                          const struct outcome *outcome, const char *expected_output)
{
    double figure = outcome->seconds;
    if (outcome->failure)
        return outcome->failure;
    if (expected_output && strcmp(outcome->output, expected_output) != 0)
        return "its output differs";
    if (trial->output == TRIAL_FIGURES) {
        char *end;
        figure = strtod(outcome->output, &end);
        if (end == outcome->output)
            return "it printed no figure";
        for (size_t i = 0; i < RESULT_MORE_FIGURES; i++)
            sample_add(&result->more_figures[i], strtod(strchrnul(end, '\n'), &end));
    }
    sample_add(&result->figure, figure);
    sample_add(&result->processor_seconds, outcome->usage.processor_seconds);
    sample_add(&result->page_faults, outcome->usage.page_faults);
    sample_add(&result->peak_bytes, outcome->usage.peak_bytes);
    return nullptr;
}

struct outcome race_run_once(const struct trial *trial, const struct contender *contender)
{
    return trial->load ? server_run(trial, contender) : trial_run(trial, contender);
}

static void take_turn(struct result *result, const struct trial *trial,
                      const struct contender *contender, const char *expected_output)
{
    struct outcome outcome = race_run_once(trial, contender);
    const char *failure = record(result, trial, &outcome, expected_output);
    if (failure) {
        result->failure = text_printable(failure);
        sample_clear(&result->figure);
        for (size_t i = 0; i < RESULT_MORE_FIGURES; i++)
            sample_clear(&result->more_figures[i]);
        sample_clear(&result->processor_seconds);
        sample_clear(&result->page_faults);
        sample_clear(&result->peak_bytes);
    }
    outcome_clear(&outcome);
}

struct result *race_run(const char *label, const struct trial *trial,
                        const struct contenders *contenders, size_t repeats)
{
    struct result *results = must_have(calloc(contenders->count, sizeof *results));
    /* The run that gives the right output also brings the program's files into memory. */
    struct outcome reference = {};
    if (trial->output == TRIAL_CHECKED)
        reference = trial_run(trial, nullptr);

    for (size_t repeat = 0; repeat < repeats; repeat++) {
        for (size_t turn = 0; turn < contenders->count; turn++) {
            /* Each round starts one contender later, so that none always goes first. */
            size_t index = (turn + repeat) % contenders->count;
            struct contender contender = contenders->list[index];
            if (trial->linked_path && index == 0)
                contender.preload = nullptr;
            runs_done++;
            show_progress(label, contender.name);
            if (!results[index].failure)
                take_turn(&results[index], trial, &contender, reference.output);
        }
    }
    hide_progress();
    outcome_clear(&reference);
    return results;
}
