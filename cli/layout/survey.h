/* One file on one target, from its text to its records. Surveys may run on separate threads. */
#ifndef LAYOUT_SURVEY_H
#define LAYOUT_SURVEY_H

#include "common/pool.h"
#include "read/toolchain.h"

struct survey {
    const struct options *options;
    const struct toolchain *toolchain;
    const char *path;
    GString *text; /* survey_run frees it */

    Pool *pool;
    GPtrArray *records;
    GString *messages; /* for stderr */
    bool *matched;     /* for each --type */
    bool failed;
};

/* Set the first group of fields; this fills the second. */
void survey_run(struct survey *survey);

#endif
