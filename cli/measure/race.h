/* One trial, repeated on every contender in turn. */
#ifndef SNUG_RACE_H
#define SNUG_RACE_H

#include "measure/contenders.h"
#include "measure/sample.h"

enum { RESULT_MORE_FIGURES = 3 };

/* A contender that fails any run has a failure and empty samples. */
struct result {
    char *failure;
    struct sample figure; /* the first number that the program printed, or else its seconds */
    struct sample more_figures[RESULT_MORE_FIGURES]; /* the numbers that begin its next lines */
    struct sample processor_seconds, page_faults, peak_bytes;
};

/* Announces how many runs are to come, for the progress line shown when stderr is a terminal. */
void race_plan(size_t runs);

/* One run, of a server or of any other program. */
struct outcome race_run_once(const struct trial *trial, const struct contender *contender);

/* Returns one result for each contender. If the trial has a linked_path, the first runs that. */
struct result *race_run(const char *label, const struct trial *trial,
                        const struct contenders *contenders, size_t repeats);

#endif
