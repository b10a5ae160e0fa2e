#include "measure/table.h"

#include "measure/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void table_take(struct table *table, char *cell)
{
    table->cells = must_have(reallocarray(table->cells, table->count + 1, sizeof cell));
    table->cells[table->count++] = cell;
}

void table_add(struct table *table, const char *format, ...)
{
    char *cell;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&cell, format, arguments);
    va_end(arguments);
    table_take(table, must_have(length < 0 ? nullptr : cell));
}

void table_add_estimate(struct table *table, struct estimate estimate, const char *unit)
{
    char *figure = text_figure(estimate.value);
    if (isnan(estimate.value))
        table_add(table, "failed");
    else if (isnan(estimate.spread))
        table_add(table, "%s%s", figure, unit);
    else
        table_add(table, "%s%s ±%.0f%%", figure, unit, 100 * estimate.spread);
    free(figure);
}

void table_end_row(struct table *table)
{
    if (!table->columns)
        table->columns = table->count;
    while (table->count % table->columns)
        table_add(table, "%s", "");
}

void table_add_row(struct table *table, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add(table, "%s", cells[i]);
    table_end_row(table);
}

/* Characters, taking the text as UTF-8. */
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_plain(const struct table *table, FILE *stream)
{
    int *widths = must_have(calloc(table->columns, sizeof *widths));
    for (size_t i = 0; i < table->count; i++)
        if (widths[i % table->columns] < width_of(table->cells[i]))
            widths[i % table->columns] = width_of(table->cells[i]);

    int owed = 0; /* spaces are held back until text follows, so that no line ends in them */
    for (size_t i = 0; i < table->count; i++) {
        const char *cell = table->cells[i];
        size_t column = i % table->columns;
        int padding = widths[column] - width_of(cell);
        int before = column < table->text_columns ? 0 : padding;
        owed += before;
        if (*cell) {
            fprintf(stream, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += padding - before + 2;
        if (column + 1 == table->columns) {
            fputc('\n', stream);
            owed = 0;
        }
    }
    free(widths);
}

static void print_escaped(const char *text, const char *special, char escape, FILE *stream)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            fputc(escape, stream);
        fputc(*text, stream);
    }
}

static void print_markdown(const struct table *table, FILE *stream)
{
    for (size_t i = 0; i < table->count; i++) {
        fputs("| ", stream);
        print_escaped(table->cells[i], "\\|*`<[&", '\\', stream);
        fputs((i + 1) % table->columns ? " " : " |\n", stream);
        for (size_t column = 0; i + 1 == table->columns && column <= i; column++)
            fprintf(stream, "|--%c%s", column < table->text_columns ? '-' : ':',
                    column == i ? "|\n" : "");
    }
}

static void print_csv(const struct table *table, FILE *stream)
{
    for (size_t i = 0; i < table->count; i++) {
        const char *cell = table->cells[i];
        char *number_end;
        strtod(cell, &number_end);
        /* A spreadsheet would run a name that starts like a formula. */
        bool is_formula = *cell && strchr("=+-@", *cell) && *number_end;
        const char *quote = strpbrk(cell, ",;\"") ? "\"" : "";
        fprintf(stream, "%s%s", quote, is_formula ? "'" : "");
        print_escaped(cell, "\"", '"', stream);
        fprintf(stream, "%s%c", quote, (i + 1) % table->columns ? ',' : '\n');
    }
}

void table_print(const struct table *table, enum table_style style, FILE *stream)
{
    if (style == TABLE_PLAIN)
        print_plain(table, stream);
    else if (style == TABLE_MARKDOWN)
        print_markdown(table, stream);
    else
        print_csv(table, stream);
}

void table_clear(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    *table = (struct table){};
}
