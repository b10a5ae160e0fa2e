/* A page of results, and the parts that its tables share. */
#ifndef SNUG_PAGE_H
#define SNUG_PAGE_H

#include "measure/table.h"
#include "runner/score.h"

struct page {
    FILE *stream;
    enum table_style style;
    bool is_detailed; /* also every workload's peak memory, every seed and every footprint cell */
};

void page_print_title(const struct page *page, const char *title);

/* Prints and clears a table, unless it has only its heading. */
void page_print_table(const struct page *page, const char *caption, struct table *table);

void page_add_contenders(struct table *table, const struct suite *suite, size_t first);
void page_add_mean(struct table *table, struct mean mean, const char *unit);

#endif
