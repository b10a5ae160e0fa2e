/* The suite's results as text. */
#ifndef SNUG_TABLES_H
#define SNUG_TABLES_H

#include "runner/page.h"

/* Each prints nothing if it has nothing to say. */
void tables_print_group(const struct page *page, const struct suite *suite,
                        const struct group *group);
void tables_print_summary(const struct page *page, const struct suite *suite);
void tables_print_setup(const struct page *page, const struct suite *suite);

#endif
