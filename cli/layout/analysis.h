/* One file on one target, from its text to its records. Analyses may run on separate threads. */
#ifndef LAYOUT_ANALYSIS_H
#define LAYOUT_ANALYSIS_H

#include "common/scratch.h"
#include "read/toolchain.h"

struct analysis {
    const struct options *options;
    const struct toolchain *toolchain;
    const char *path;
    GString *text; /* analysis_run frees it */

    Scratch *scratch;
    GPtrArray *records;
    GString *messages; /* for stderr */
    bool *matched;     /* for each --type */
    bool failed;
};

/* Set the first group of fields; this fills the second. */
void analysis_run(struct analysis *analysis);

#endif
