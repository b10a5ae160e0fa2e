#include "runner/page.h"

#include <math.h>

void page_print_title(const struct page *page, const char *title)
{
    fprintf(page->stream, "%s %s\n\n", page->style == TABLE_MARKDOWN ? "###" : "==", title);
}

void page_print_table(const struct page *page, const char *caption, struct table *table)
{
    if (table->count > table->columns) {
        fprintf(page->stream, "%s\n\n", caption);
        table_print(table, page->style, page->stream);
        fputc('\n', page->stream);
    }
    table_clear(table);
}

void page_add_contenders(struct table *table, const struct suite *suite, size_t first)
{
    for (size_t i = first; i < suite->contenders.count; i++)
        table_add(table, "%s", suite->contenders.list[i].name);
}

void page_add_mean(struct table *table, struct mean mean, const char *unit)
{
    if (isnan(mean.value))
        table_add(table, mean.is_partial ? "failed" : "-");
    else
        table_add(table, "%.2f%s%s", mean.value, unit, mean.is_partial ? " (part)" : "");
}
