/* The suite's results as charts. */
#ifndef SNUG_PLOTS_H
#define SNUG_PLOTS_H

#include "runner/suite.h"

/* Writes SVG for a group, some of whose rows have run. */
void plots_write_group(const struct suite *suite, const struct group *group, int fd);

#endif
