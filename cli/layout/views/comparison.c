/* One type on several targets, side by side. A star marks each figure that differs from the first
 * target's. */
#include "common/scratch.h"
#include "common/text.h"
#include "views/views.h"
#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NUMBER_WIDTH = 8, DEFAULT_COLUMNS = 100, WIDEST_LABEL = 40 };

/* The preprocessor can give each target different members, so rows are matched by name. */
struct grid {
    const Versions *versions;
    GPtrArray *rows; /* each an array of member pointers, one for each target; NULL if absent */
    size_t **keys;   /* for each target and member, its row */
    int label_width;
    Scratch *scratch;
};

static const struct member *member_at(const struct grid *grid, guint row, guint version)
{
    return ((const struct member **)grid->rows->pdata[row])[version];
}

static const char *label_at(const struct grid *grid, guint row)
{
    guint version = 0;
    while (!member_at(grid, row, version))
        version++;
    return member_at(grid, row, version)->declaration;
}

static void match_members(struct grid *grid)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint v = 0; v < grid->versions->len; v++) {
        const struct record *record = VERSION_AT(grid->versions, v);
        grid->keys[v] = SCRATCH_NEW(grid->scratch, size_t, record->member_count);
        size_t unnamed = 0;
        for (size_t i = 0; i < record->member_count; i++) {
            const struct member *member = &record->members[i];
            char *name = *member->name ? SCRATCH_PRINTF(grid->scratch, "%s", member->name)
                                       : SCRATCH_PRINTF(grid->scratch, "%zu", unnamed++);
            void *row = GUINT_TO_POINTER(grid->rows->len);
            if (!g_hash_table_lookup_extended(by_name, name, nullptr, &row)) {
                row = GUINT_TO_POINTER(grid->rows->len);
                g_hash_table_insert(by_name, name, row);
                g_ptr_array_add(grid->rows,
                                SCRATCH_NEW(grid->scratch, void *, grid->versions->len));
            }
            grid->keys[v][i] = GPOINTER_TO_UINT(row);
            ((const struct member **)grid->rows->pdata[grid->keys[v][i]])[v] = member;
            grid->label_width =
                MAX(grid->label_width, MIN(text_width(member->declaration), WIDEST_LABEL));
        }
    }
}

static int column_width(const struct grid *grid, guint version)
{
    return MAX(text_width(VERSION_AT(grid->versions, version)->target), 2 * NUMBER_WIDTH) + 3;
}

static void print_figure(int width, struct phrase figure, struct phrase first)
{
    bool differs = !g_str_equal(figure.text, first.text);
    text_print(differs ? STYLE_NOTICE : STYLE_PLAIN, "%*s%c", width - 1, figure.text,
               differs ? '*' : ' ');
}

static struct phrase figure_of(const struct member *member, bool size)
{
    if (!member)
        return (struct phrase){"-"};
    return size ? text_size(member->place.bit_size, member->is_bit_field)
                : text_offset(member->place.bit_offset, member->is_bit_field);
}

static void print_member_row(const struct grid *grid, guint row, guint from, guint to)
{
    const char *label = label_at(grid, row);
    fputs("  ", stdout);
    byte_map_print_key(row);
    printf(" %s", label);
    if (text_width(label) > grid->label_width)
        printf("\n%*s", 4 + grid->label_width, "");
    else
        printf("%*s", grid->label_width - text_width(label), "");

    bool misaligned = false;
    bool splits = false;
    for (guint v = from; v < to; v++) {
        const struct member *member = member_at(grid, row, v);
        const struct member *first = member_at(grid, row, 0);
        print_figure(column_width(grid, v) - NUMBER_WIDTH - 1, figure_of(member, false),
                     figure_of(first, false));
        print_figure(NUMBER_WIDTH + 1, figure_of(member, true), figure_of(first, true));
        misaligned |= member && member_is_misaligned(member, 0);
        splits |=
            member && member_splits_line(member, 0, VERSION_AT(grid->versions, v)->cache_line);
    }
    if (misaligned || splits)
        text_print(STYLE_NOTICE, "%s%s", misaligned ? " ! misaligned" : "",
                   splits ? " ! splits a cache line" : "");
    putchar('\n');
}

static struct phrase total_of(const struct record *record, size_t total)
{
    snug_layout layout = record->layout;
    uint64_t totals[] = {layout.size, record_heap_block(record, layout.size), layout.align,
                         layout.padding};
    return text_size(8 * totals[total], false);
}

static void print_columns(const struct grid *grid, guint from, guint to)
{
    printf("\n%*s", 4 + grid->label_width, "");
    for (guint v = from; v < to; v++)
        text_print(STYLE_BOLD, "%*s ", column_width(grid, v) - 1,
                   VERSION_AT(grid->versions, v)->target);
    printf("\n%*s", 4 + grid->label_width, "");
    for (guint v = from; v < to; v++)
        text_print(STYLE_FAINT, "%*s %*s ", column_width(grid, v) - NUMBER_WIDTH - 2, "offset",
                   NUMBER_WIDTH, "size");
    putchar('\n');
    for (guint row = 0; row < grid->rows->len; row++)
        print_member_row(grid, row, from, to);

    static const char *const totals[] = {"size", "heap block", "align", "padding"};
    for (size_t total = 0; total < G_N_ELEMENTS(totals); total++) {
        text_print(STYLE_BOLD, "    %-*s", grid->label_width, totals[total]);
        for (guint v = from; v < to; v++)
            print_figure(column_width(grid, v), total_of(VERSION_AT(grid->versions, v), total),
                         total_of(VERSION_AT(grid->versions, 0), total));
        putchar('\n');
    }
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : DEFAULT_COLUMNS;
}

void comparison_print(const Versions *versions)
{
    g_autoptr(GPtrArray) scratch = scratch_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    struct grid grid = {versions, rows, SCRATCH_NEW(scratch, size_t *, versions->len),
                        text_width("heap block"), scratch};
    match_members(&grid);

    table_print_title(VERSION_AT(versions, 0));
    putchar('\n');
    for (guint v = 0; v < versions->len; v++)
        table_print_caveat(VERSION_AT(versions, v));
    for (guint from = 0, to; from < versions->len; from = to) {
        int room = terminal_columns() - 4 - grid.label_width - column_width(&grid, from);
        for (to = from + 1; to < versions->len && (room -= column_width(&grid, to)) >= 0;)
            to++;
        print_columns(&grid, from, to);
    }
    putchar('\n');
    for (guint v = 0; v < versions->len; v++) {
        printf("  %s, %s\n", VERSION_AT(versions, v)->target, VERSION_AT(versions, v)->compiler);
        byte_map_print(VERSION_AT(versions, v), grid.keys[v]);
    }
}
