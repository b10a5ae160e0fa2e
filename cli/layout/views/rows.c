#include "views/rows.h"

#include <snug/align.h>

/* Of spans that overlap, the longest is kept. */
static GArray *visible_spans(const struct record *record)
{
    GArray *spans = record_spans(record);
    guint kept = 0;
    for (guint i = 0; i < spans->len; i++) {
        struct span span = *SPAN_AT(spans, i);
        struct span *last = kept ? SPAN_AT(spans, kept - 1) : nullptr;
        if (last && span.start < last->start + last->bits) {
            if (span.start == last->start && span.bits > last->bits)
                *last = span;
        } else if (span.bits) {
            *SPAN_AT(spans, kept++) = span;
        }
    }
    return g_array_set_size(spans, kept);
}

static uint64_t end_of(const struct span *span)
{
    return span->start + span->bits;
}

struct rows rows_of(const struct record *record, unsigned bytes_per_row)
{
    struct rows all = {visible_spans(record), g_array_new(FALSE, FALSE, sizeof(struct row))};
    guint count = all.spans->len;
    for (struct row row = {}; row.end < record->layout.size;) {
        row.start = row.end;
        row.end = MIN(row.start + bytes_per_row, record->layout.size);
        while (row.first_span + 1 < count &&
               end_of(SPAN_AT(all.spans, row.first_span)) <= 8 * row.start)
            row.first_span++;

        const struct span *first = SPAN_AT(all.spans, row.first_span);
        uint64_t filled_to = SNUG_ALIGN_DOWN(bytes_per_row, end_of(first) / 8);
        row.is_abridged = first->start < 8 * row.start && filled_to > row.start + 2 * bytes_per_row;
        if (row.is_abridged)
            row.end = filled_to - bytes_per_row;
        while (row.end_span < count && SPAN_AT(all.spans, row.end_span)->start < 8 * row.end)
            row.end_span++;
        g_array_append_val(all.rows, row);
    }
    return all;
}

void rows_clear(struct rows *rows)
{
    g_array_unref(rows->spans);
    g_array_unref(rows->rows);
}

struct span row_clip(const struct row *row, const struct span *span)
{
    struct span part = *span;
    part.start = MAX(span->start, 8 * row->start);
    part.bits = MAX(MIN(end_of(span), 8 * row->end), part.start) - part.start;
    return part;
}
