/* One run of one program on one allocator, in a fresh process, with a check of who owned malloc. */
#ifndef SNUG_TRIAL_H
#define SNUG_TRIAL_H

#include "measure/job.h"

#include <stddef.h>

struct contender {
    const char *name;
    const char *version; /* "" if unknown */
    const char *library; /* as the user or the loader knows it */
    const char *preload; /* the same for LD_PRELOAD; NULL if linked into the program */
    size_t min_align;    /* for SNUG_MIN_ALIGN, or 0 */
    bool is_snug;
};

enum trial_output {
    TRIAL_FIGURES,   /* the program measures itself, and begins each line with a figure */
    TRIAL_CHECKED,   /* it is timed whole, and must print the same on every allocator */
    TRIAL_DISCARDED, /* it is timed whole */
};

struct trial {
    const char *const *argv;
    const char *path;        /* the program, if not argv[0] */
    const char *linked_path; /* if set, the build of it that has snug linked in */
    enum trial_output output;
    const char *input;        /* a file for stdin, or NULL for none */
    int exit_status;          /* the one that counts as success */
    unsigned timeout;         /* seconds, or 0 */
    const char *load, *ready; /* for a server: see server.h */
};

struct outcome {
    char *failure;   /* NULL after a success */
    char *output;    /* what it printed; may be NULL after a failure */
    int exit_status; /* -1 if the failure is of another kind */
    bool leaves_processes;
    double seconds;
    struct usage usage;
};

/* With no `contender`, the program runs as it would by itself. */
struct outcome trial_run(const struct trial *trial, const struct contender *contender);

/* The same in two steps, between which the caller waits for the job or stops it. */
struct run {
    const struct contender *contender;
    int input, output, errors, owner_log;
    double started;
    struct job job;
};

struct run trial_start(const struct trial *trial, const struct contender *contender);
struct outcome trial_finish(struct run *run, bool is_status_good);

/* Whether the program has got as far as saying who owns its malloc. */
bool trial_has_loaded(const struct run *run);

void outcome_clear(struct outcome *outcome);

#endif
