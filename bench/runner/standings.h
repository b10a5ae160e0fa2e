/* The random workloads as text: snug's worst rows for each figure, then the bounds. */
#ifndef SNUG_STANDINGS_H
#define SNUG_STANDINGS_H

#include "runner/page.h"

void standings_print(const struct page *page, const struct suite *suite, const struct group *group);

#endif
