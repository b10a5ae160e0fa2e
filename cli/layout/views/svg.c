/* The byte map as a picture: a row of panels for each type, one panel for each target. */
#include "common/text.h"
#include "views/rows.h"
#include "views/views.h"
#include <inttypes.h>
#include <snug/align.h>
#include <stdio.h>
#include <string.h>

/* In pixels, but for the first two. A letter is that of the labels, in a fixed-width font. */
enum {
    BYTES_PER_ROW = 16,
    PANELS_ACROSS = 3,
    BYTE_WIDTH = 32,
    ROW_HEIGHT = 30,
    LETTER_WIDTH = 7,
    LINE_HEIGHT = 18,
    GUTTER = 56,
    MARGIN = 20,
    BAND = 6, /* the padding inside a member */
    PANEL_WIDTH = GUTTER + BYTES_PER_ROW * BYTE_WIDTH + MARGIN,
};

static const char definitions[] =
    "<style>\n"
    "text { font: 11px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1f2933 }\n"
    ".title { font-size: 15px; font-weight: bold } .faint { fill: #6b7785 }\n"
    ".notice { fill: #b45309; font-weight: bold }\n"
    ".small { font-size: 9px } .middle { text-anchor: middle } .end { text-anchor: end }\n"
    "rect { stroke: #fff; stroke-width: 1.5 } rect.marked { stroke: #b45309; stroke-width: 2 }\n"
    "rect.inset { stroke: none }\n"
    "line { stroke: #1f2933; stroke-width: 1.5; stroke-dasharray: 6 3 }\n"
    "</style>\n"
    "<pattern id='padding' width='6' height='6' patternUnits='userSpaceOnUse'>"
    "<path d='M0 0h6v6H0z' fill='#fef2f2'/>"
    "<path d='M-1 1l2-2M0 6l6-6M5 7l2-2' stroke='#f3a6a6'/></pattern>\n"
    "<rect width='100%' height='100%' fill='#fff'/>\n";

struct canvas {
    GString *out;
    int left;
    int top;
};

/* Every string that goes through here is escaped. */
G_GNUC_PRINTF(2, 3) static void draw(struct canvas *canvas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(canvas->out, markup);
}

static int columns_in(int width)
{
    return (width - 2) / LETTER_WIDTH;
}

static char *shortened(const char *text, int columns)
{
    if (text_width(text) <= columns)
        return g_strdup(text);
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX(columns, 0)));
    while (*start && text_width(start) >= columns)
        *g_utf8_prev_char(start + strlen(start)) = '\0';
    return g_strconcat(start, *start ? "…" : "", nullptr);
}

G_GNUC_PRINTF(3, 4)
static void draw_line(struct canvas *canvas, const char *class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int letter_width = g_str_equal(class, "title") ? LETTER_WIDTH + 2 : LETTER_WIDTH;
    g_autofree char *fitted = shortened(text, (PANEL_WIDTH - MARGIN) / letter_width);
    canvas->top += LINE_HEIGHT;
    draw(canvas, "<text x='%d' y='%d' class='%s'>%s</text>\n", canvas->left, canvas->top - 5, class,
         fitted);
}

static const char *fill_of(const struct span *span)
{
    static const char *const colours[] = {"#a5d8ff", "#b2f2bb", "#ffe8a3",
                                          "#d0bfff", "#99e9f2", "#ffd8b8"};
    if (span->kind == SPAN_MEMBER)
        return colours[span->member % G_N_ELEMENTS(colours)];
    return span->kind == SPAN_HIDDEN ? "#dde1e6" : "url(#padding)";
}

static const char *mark_of(const struct record *record, const struct member *member)
{
    bool splits = member_splits_line(member, 0, record->cache_line);
    if (member_is_misaligned(member, 0))
        return splits ? "is misaligned and splits a cache line" : "is misaligned";
    return splits ? "splits a cache line" : nullptr;
}

static int x_of(const struct canvas *canvas, const struct row *row, uint64_t bit)
{
    return canvas->left + GUTTER + (int)(bit - 8 * row->start) * BYTE_WIDTH / 8;
}

static void draw_span(struct canvas *canvas, const struct record *record, const struct row *row,
                      const struct span *span)
{
    const struct member *member =
        span->kind == SPAN_MEMBER ? &record->members[span->member] : nullptr;
    struct span part = row_clip(row, span);
    int x = x_of(canvas, row, part.start);
    int width = (int)MIN(part.bits, 8 * BYTES_PER_ROW) * BYTE_WIDTH / 8;
    bool is_marked = member && mark_of(record, member);
    draw(canvas,
         "<rect x='%d' y='%d' width='%d' height='%d' rx='3' fill='%s' class='%s'>"
         "<title>%s: offset %s, size %s</title></rect>\n",
         x + is_marked, canvas->top + is_marked, width - 2 * is_marked, ROW_HEIGHT - 2 * is_marked,
         fill_of(span), is_marked ? "marked" : "",
         member ? member->declaration : span_label(record, span),
         text_offset(span->start, false).text, text_size(span->bits, false).text);

    g_autofree char *text =
        row->is_abridged
            ? g_strdup_printf("… %s of %s …", text_count(row->end - row->start, "byte").text,
                              span_label(record, span))
            : g_strdup(span_label(record, span));
    int columns = columns_in(width);
    g_autofree char *label = shortened(text, columns);
    /* A bit-field has its name above and its width below. */
    int raised = member && member->is_bit_field ? LINE_HEIGHT / 3 : 0;
    if (*label && (span->kind == SPAN_MEMBER || text_width(text) <= columns))
        draw(canvas, "<text x='%d' y='%d' class='middle'>%s</text>\n", x + width / 2,
             canvas->top + ROW_HEIGHT / 2 + 4 - raised, label);
    g_autofree char *bits = g_strdup_printf("%s%" PRIu64, columns > 2 ? ":" : "", span->bits);
    if (raised && width >= LETTER_WIDTH)
        draw(canvas, "<text x='%d' y='%d' class='middle small'>%s</text>\n", x + width / 2,
             canvas->top + ROW_HEIGHT - 5, bits);
}

/* Hatches the padding inside a member, along the foot of its box. `at` is the member's place in the
 * outermost record. */
static void draw_nested_padding(struct canvas *canvas, const struct row *row,
                                const struct member *member, struct span at)
{
    const struct record *nested = member->nested;
    struct span visible = row_clip(row, &at);
    uint64_t each = nested ? 8 * nested->layout.size : 0;
    if (!each || !visible.bits || !(nested->layout.padding + nested->nested_padding))
        return;
    struct rows all = rows_of(nested, BYTES_PER_ROW);
    for (uint64_t start = visible.start - (visible.start - at.start) % each;
         start < visible.start + visible.bits; start += each)
        for (guint i = 0; i < all.spans->len; i++) {
            struct span span = *SPAN_AT(all.spans, i);
            span.start += start;
            struct span part = row_clip(row, &span);
            if (span.kind == SPAN_MEMBER)
                draw_nested_padding(canvas, row, &nested->members[span.member], span);
            else if (part.bits && span.kind != SPAN_HIDDEN && span.start < at.start + at.bits)
                draw(
                    canvas,
                    "<rect x='%d' y='%d' width='%d' height='%d' fill='url(#padding)' class='inset'>"
                    "<title>padding in %s</title></rect>\n",
                    x_of(canvas, row, part.start), canvas->top + ROW_HEIGHT - BAND - 3,
                    (int)part.bits * BYTE_WIDTH / 8, BAND, nested->name);
        }
    rows_clear(&all);
}

static void draw_cache_line(struct canvas *canvas, uint64_t number)
{
    draw(canvas, "<text x='%d' y='%d' class='small faint'>cache line %" PRIu64 "</text>\n",
         canvas->left, canvas->top + 10, number);
    draw(canvas, "<line x1='%d' x2='%d' y1='%d' y2='%d'/>\n", canvas->left + 2 * GUTTER,
         canvas->left + PANEL_WIDTH - MARGIN, canvas->top + 7, canvas->top + 7);
    canvas->top += 14;
}

static void draw_rows(struct canvas *canvas, const struct record *record)
{
    unsigned bytes_per_row = MIN(record->cache_line, BYTES_PER_ROW);
    canvas->top += LINE_HEIGHT;
    for (unsigned i = 0; i < MIN(bytes_per_row, record->layout.size); i++)
        draw(canvas, "<text x='%u' y='%d' class='middle faint'>%u</text>\n",
             (unsigned)canvas->left + GUTTER + i * BYTE_WIDTH + BYTE_WIDTH / 2, canvas->top - 4, i);

    struct rows all = rows_of(record, bytes_per_row);
    for (guint i = 0; i < all.rows->len; i++, canvas->top += ROW_HEIGHT) {
        const struct row *row = ROW_AT(&all, i);
        if (record->layout.size > record->cache_line &&
            SNUG_IS_ALIGNED(record->cache_line, row->start))
            draw_cache_line(canvas, snug_access_count(record->cache_line, 0, row->start));
        draw(canvas, "<text x='%d' y='%d' class='end faint'>%" PRIu64 "</text>\n",
             canvas->left + GUTTER - 8, canvas->top + ROW_HEIGHT / 2 + 4, row->start);
        for (guint s = row->first_span; s < row->end_span; s++) {
            const struct span *span = SPAN_AT(all.spans, s);
            draw_span(canvas, record, row, span);
            if (span->kind == SPAN_MEMBER && !row->is_abridged)
                draw_nested_padding(canvas, row, &record->members[span->member], *span);
        }
    }
    rows_clear(&all);
}

static void draw_notes(struct canvas *canvas, const struct record *record)
{
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        if (mark_of(record, member))
            draw_line(canvas, "notice", "%s %s", member_label(member), mark_of(record, member));
        bool is_cut_short = member->place.bit_size < 8 * BYTES_PER_ROW &&
                            text_width(member_label(member)) >
                                columns_in((int)member->place.bit_size * BYTE_WIDTH / 8);
        if (record->is_union || is_cut_short)
            draw_line(canvas, "faint", "%s: offset %s, size %s", member->declaration,
                      text_offset(member->place.bit_offset, member->is_bit_field).text,
                      text_size(member->place.bit_size, member->is_bit_field).text);
    }
    if (record->unsupported)
        draw_line(canvas, "notice", "not reordered: snug does not model %s", record->unsupported);
    if (record_can_shrink(record))
        draw_line(canvas, "notice", "could shrink to %s (heap block %" PRIu64 ") by moving %s",
                  text_count(record->advice->best.size, "byte").text,
                  record_heap_block(record, record->advice->best.size),
                  text_count(record->advice->best.moved, "member").text);
}

static bool is_laid_out_alike(const struct record *a, const struct record *b)
{
    bool alike = a->layout.size == b->layout.size && a->layout.align == b->layout.align &&
                 a->member_count == b->member_count;
    for (size_t i = 0; alike && i < a->member_count; i++)
        alike = a->members[i].place.bit_offset == b->members[i].place.bit_offset &&
                a->members[i].place.bit_size == b->members[i].place.bit_size;
    return alike;
}

static void draw_panel(struct canvas *canvas, const struct record *record,
                       const struct record *first, const char *stage)
{
    snug_layout layout = record->layout;
    draw_line(canvas, "title", "%s%s", record->name, stage);
    if (is_laid_out_alike(record, first))
        draw_line(canvas, "faint", "%s, %s", record->target, record->compiler);
    else
        draw_line(canvas, "notice", "%s, %s: differs from %s", record->target, record->compiler,
                  first->target);
    g_autofree char *inside =
        g_strdup_printf(" (and %" PRIu64 " inside members)", record->nested_padding);
    draw_line(canvas, "",
              "size %" PRIu64 ", heap block %" PRIu64 ", align %" PRIu64 ", padding %" PRIu64 "%s",
              layout.size, record_heap_block(record, layout.size), layout.align, layout.padding,
              record->nested_padding ? inside : "");
    draw_rows(canvas, record);
    canvas->top += LINE_HEIGHT / 4;
    draw_notes(canvas, record);
}

struct sheet {
    GString *out;
    int width;
    int height;
};

static void place_panel(struct sheet *sheet, int column, int top, const struct record *record,
                        const struct record *first, const char *stage)
{
    struct canvas canvas = {sheet->out, MARGIN + column * PANEL_WIDTH, top};
    draw_panel(&canvas, record, first, stage);
    sheet->width = MAX(sheet->width, canvas.left + PANEL_WIDTH);
    sheet->height = MAX(sheet->height, canvas.top + MARGIN);
}

static const struct record *after_of(const struct record *record)
{
    return record->advice ? record->advice->after : nullptr;
}

/* Targets stand side by side, unless one can shrink: then each has a row, before and after. */
static void place_type(struct sheet *sheet, const Versions *versions)
{
    int across = PANELS_ACROSS;
    for (guint v = 0; v < versions->len; v++)
        across = after_of(VERSION_AT(versions, v)) ? 1 : across;
    int top = 0;
    for (guint v = 0; v < versions->len; v++) {
        const struct record *record = VERSION_AT(versions, v);
        const struct record *after = after_of(record);
        int column = (int)v % across;
        top = column ? top : sheet->height;
        place_panel(sheet, column, top, record, VERSION_AT(versions, 0), after ? ", before" : "");
        if (after)
            place_panel(sheet, 1, top, after, after, ", after");
    }
}

/* Each opened type gets a panel of its own, once. */
static void place_opened(struct sheet *sheet, const struct record *record, unsigned depth,
                         GHashTable *placed)
{
    for (size_t i = 0; i < record->member_count; i++) {
        unsigned left = depth;
        struct record *nested = record->members[i].nested;
        if (!member_open(&record->members[i], &left) || !g_hash_table_add(placed, nested))
            continue;
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, nested);
        if (depth || after_of(nested))
            place_type(sheet, alone);
        place_opened(sheet, nested, left, placed);
    }
}

void svg_print(const GPtrArray *types, unsigned depth)
{
    g_autoptr(GString) out = g_string_new(nullptr);
    g_autoptr(GHashTable) placed = g_hash_table_new(nullptr, nullptr);
    struct sheet sheet = {out, MARGIN + PANEL_WIDTH, MARGIN};
    for (guint t = 0; t < types->len; t++)
        g_hash_table_add(placed, ((const Versions *)types->pdata[t])->pdata[0]);
    for (guint t = 0; t < types->len; t++) {
        const Versions *versions = types->pdata[t];
        place_type(&sheet, versions);
        place_opened(&sheet, VERSION_AT(versions, 0), depth, placed);
    }
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
           "%s%s</svg>\n",
           sheet.width, sheet.height, sheet.width, sheet.height, definitions, out->str);
}
