/* The suite's results as text. */
#ifndef SNUG_TABLES_H
#define SNUG_TABLES_H

#include "measure/table.h"
#include "runner/suite.h"

struct page {
    FILE *stream;
    enum table_style style;
    bool is_detailed; /* also every workload's peak memory and every footprint cell */
};

/* Each prints nothing if it has nothing to say. */
void tables_print_group(const struct page *page, const struct suite *suite,
                        const struct group *group);
void tables_print_summary(const struct page *page, const struct suite *suite);
void tables_print_setup(const struct page *page, const struct suite *suite);

#endif
