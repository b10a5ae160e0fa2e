/* The forms in which a profile is printed. */
#ifndef SNUG_VIEWS_H
#define SNUG_VIEWS_H

#include "summary.h"

#include <stdio.h>

void view_terminal(const struct summary *summary, FILE *stream);
void view_svg(const struct summary *summary, FILE *stream);
void view_json(const struct profile *profile, FILE *stream);
void view_pprof(const struct profile *profile, FILE *stream);

#endif
