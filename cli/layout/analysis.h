/* One file on one target, from its bytes to its records. Analyses may run on separate threads. */
#ifndef LAYOUT_ANALYSIS_H
#define LAYOUT_ANALYSIS_H

#include "common/scratch.h"
#include "read/input.h"
#include "read/selection.h"

struct analysis {
    struct input input; /* for an object file, only the path */
    struct selection selection;
    guint file; /* the same for each target of one named file */
    goffset source_size;

    Scratch *scratch;
    GPtrArray *records;
    GString *messages; /* for stderr */
    bool failed;
};

/* Set the first group of fields; this fills the second. */
void analysis_run(struct analysis *analysis);

#endif
