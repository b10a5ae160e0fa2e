/* One character for each byte, and one row for each cache line. */
#include "common/text.h"
#include "views/rows.h"
#include "views/views.h"
#include <inttypes.h>
#include <snug/align.h>
#include <stdio.h>

enum { WIDEST_ROW = 64, BYTES_PER_WORD = 8 };

static const char *key_style(size_t key)
{
    /* Dark text on pale colours reads the same on a light terminal as on a dark one. */
    static const char *const styles[] = {"38;5;16;48;5;117", "38;5;16;48;5;151",
                                         "38;5;16;48;5;223", "38;5;16;48;5;183",
                                         "38;5;16;48;5;159", "38;5;16;48;5;187"};
    return styles[key % G_N_ELEMENTS(styles)];
}

static char key_letter(size_t key)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return letters[key % (sizeof letters - 1)];
}

void byte_map_print_key(size_t key)
{
    text_put(key_style(key), key_letter(key));
}

static void print_byte(const struct rows *all, const struct row *row, uint64_t offset,
                       const size_t *keys)
{
    struct row byte = {.start = offset, .end = offset + 1};
    unsigned members = 0;
    size_t key = 0;
    bool is_hidden = false;
    for (guint i = row->first_span; i < row->end_span; i++) {
        struct span part = row_clip(&byte, SPAN_AT(all->spans, i));
        is_hidden |= part.bits && part.kind == SPAN_HIDDEN;
        if (part.bits && part.kind == SPAN_MEMBER) {
            members++;
            key = keys ? keys[part.member] : part.member;
        }
    }
    if (members)
        text_put(key_style(key), (char)(members > 1 ? '+' : key_letter(key)));
    else
        text_put(is_hidden ? STYLE_FAINT : STYLE_WASTE, is_hidden ? '?' : '.');
}

void byte_map_print(const struct record *record, const size_t *keys)
{
    struct rows all = rows_of(record, MIN(record->cache_line, WIDEST_ROW));
    for (guint i = 0; i < all.rows->len; i++) {
        const struct row *row = ROW_AT(&all, i);
        bool starts_line = SNUG_IS_ALIGNED(record->cache_line, row->start);
        text_print(STYLE_FAINT, "%6" PRIu64 " %c", row->start, starts_line ? '|' : ' ');
        if (row->is_abridged) {
            putchar(' ');
            print_byte(&all, row, row->start, keys);
            text_print(STYLE_FAINT, " for %s", text_count(row->end - row->start, "byte").text);
        }
        for (uint64_t offset = row->start; offset < row->end && !row->is_abridged; offset++) {
            if (offset % BYTES_PER_WORD == 0)
                putchar(' ');
            print_byte(&all, row, offset, keys);
        }
        putchar('\n');
    }
    rows_clear(&all);
}
