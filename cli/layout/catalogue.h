/* Gathers the analyses' records into types, each with its versions on the targets. */
#ifndef LAYOUT_CATALOGUE_H
#define LAYOUT_CATALOGUE_H

#include "plan.h"

/* An array of Versions. A type that several files include is there once. A project's are in the
 * order of their paths, whichever thread found them. */
GPtrArray *catalogue_gather(const GArray *analyses, bool is_project);

#endif
