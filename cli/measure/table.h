/* Rows of text, the first being the heading, printed for a terminal, Markdown or a spreadsheet. */
#ifndef SNUG_TABLE_H
#define SNUG_TABLE_H

#include "measure/sample.h"

#include <stdio.h>

enum table_style { TABLE_PLAIN, TABLE_MARKDOWN, TABLE_CSV };

struct table {
    size_t text_columns; /* the first columns hold names and are set left; the rest, figures */
    size_t columns, count;
    char **cells;
};

[[gnu::format(printf, 2, 3)]] void table_add(struct table *table, const char *format, ...);

/* Adds a string from text.h, which the table then owns. */
void table_take(struct table *table, char *cell);

/* Adds "1.23UNIT ±4%", or "failed" for NAN. */
void table_add_estimate(struct table *table, struct estimate estimate, const char *unit);

/* The first row sets the number of columns; a shorter row is padded. */
void table_end_row(struct table *table);

/* Adds those cells and ends the row. */
void table_add_row(struct table *table, const char *const *cells, size_t count);

void table_print(const struct table *table, enum table_style style, FILE *stream);
void table_clear(struct table *table);

#endif
