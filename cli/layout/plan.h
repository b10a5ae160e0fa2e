/* What the command line asks for, as a list of analyses. */
#ifndef LAYOUT_PLAN_H
#define LAYOUT_PLAN_H

#include "analysis.h"

#define ANALYSIS_AT(analyses, index) (&g_array_index(analyses, struct analysis, index))

/* An array of struct analysis: file by file, and for each file target by target. NULL after a
 * message. */
GArray *plan_analyses(const struct options *options);

#endif
