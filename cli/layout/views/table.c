/* One type on one target: a summary, a table and a byte map. */
#include "common/text.h"
#include "views/views.h"
#include <inttypes.h>
#include <snug/align.h>
#include <stdio.h>

struct table {
    int width; /* of the two columns of numbers */
    uint32_t cache_line;
    uint64_t line; /* the last cache line that was announced */
};

void table_print_title(const struct record *record)
{
    text_print(STYLE_BOLD, "%s", record->name);
    text_print(STYLE_FAINT, "  %s:%u", record->file, record->line);
}

void table_print_caveat(const struct record *record)
{
    if (!record->unsupported)
        return;
    text_print(STYLE_NOTICE, "On %s snug cannot try other orders: it does not model %s.",
               record->target, record->unsupported);
    putchar('\n');
}

static void print_summary(const struct record *record)
{
    snug_layout layout = record->layout;
    printf("size %" PRIu64 ", heap block %" PRIu64 ", align %" PRIu64 "%s, ", layout.size,
           record_heap_block(record, layout.size), layout.align,
           record->align_is_inferred ? " (inferred)" : "");
    text_print(layout.padding ? STYLE_WASTE : STYLE_PLAIN, "padding %" PRIu64, layout.padding);
    if (layout.padding_bits > 8 * layout.padding)
        printf(" and %s", text_count(layout.padding_bits - 8 * layout.padding, "bit").text);
    if (record->nested_padding)
        text_print(STYLE_WASTE, " (and %" PRIu64 " inside members)", record->nested_padding);
    if (layout.size > record->cache_line)
        printf(
            ", %s",
            text_count(snug_access_count(record->cache_line, 0, layout.size), "cache line").text);
    putchar('\n');
}

static void announce_line(struct table *table, uint64_t bit_offset)
{
    uint64_t line = snug_access_count(table->cache_line, 0, bit_offset / 8 + 1) - 1;
    if (line <= table->line)
        return;
    table->line = line;
    text_print(STYLE_FAINT, "%*" PRIu64 "  %*s  - cache line %" PRIu64 " -", table->width,
               line * table->cache_line, table->width, "", line);
    putchar('\n');
}

static void print_marks(const struct table *table, const struct member *member, uint64_t base)
{
    if (member_is_misaligned(member, base))
        text_print(STYLE_NOTICE, "  ! misaligned: its type aligns to %" PRIu64,
                   member->place.align);
    if (member_splits_line(member, base, table->cache_line))
        text_print(STYLE_NOTICE, "  ! splits a cache line");
}

/* `at` is the record's place in the outermost one, and `to_open` the named levels left to open. */
static void print_rows(struct table *table, const struct record *record, snug_place at, int depth,
                       unsigned to_open)
{
    g_autoptr(GArray) spans = record_spans(record);
    uint64_t base = at.bit_offset;
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = SPAN_AT(spans, i);
        /* A base's tail may belong to the class that derives from it. */
        if (span->bits && span->start >= at.bit_size)
            continue;
        const struct member *member =
            span->kind == SPAN_MEMBER ? &record->members[span->member] : nullptr;
        const char *style = span->kind == SPAN_HIDDEN ? STYLE_FAINT : STYLE_WASTE;
        bool as_bits = member && member->is_bit_field;
        if (span->bits)
            announce_line(table, base + span->start);
        text_print(member ? STYLE_PLAIN : style, "%*s  %*s  ", table->width,
                   text_offset(base + span->start, as_bits).text, table->width,
                   text_size(span->bits, as_bits).text);
        if (!member) {
            char key = span->kind == SPAN_HIDDEN ? '?' : '.';
            text_print(style, "%c %*s%s", depth ? ' ' : key, 2 * depth, "",
                       span_label(record, span));
            putchar('\n');
            continue;
        }
        if (depth == 0)
            byte_map_print_key(span->member);
        printf("%*s %s", 2 * depth + (depth > 0), "", member->declaration);
        print_marks(table, member, base);
        putchar('\n');
        unsigned left = to_open;
        const struct record *opened = member_open(member, &left);
        if (opened && span->bits)
            print_rows(table, opened, (snug_place){base + span->start, span->bits, 0}, depth + 1,
                       left);
    }
}

void table_print(const struct record *record, unsigned depth)
{
    table_print_title(record);
    text_print(STYLE_FAINT, "  %s, %s", record->target, record->compiler);
    putchar('\n');
    print_summary(record);
    table_print_caveat(record);

    struct table table = {
        .width = MAX(8, text_width(text_offset(8 * record->layout.size, true).text)),
        .cache_line = record->cache_line,
    };
    text_print(STYLE_FAINT, "\n%*s  %*s", table.width, "offset", table.width, "size");
    putchar('\n');
    print_rows(&table, record, (snug_place){0, 8 * record->layout.size, 0}, 0, depth);
    if (record->layout.size)
        putchar('\n');
    byte_map_print(record, nullptr);
}
