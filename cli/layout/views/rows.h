/* A record as rows of bytes, which the byte map and the picture both draw. */
#ifndef LAYOUT_ROWS_H
#define LAYOUT_ROWS_H

#include "common/record.h"

struct row {
    uint64_t start; /* in bytes */
    uint64_t end;
    guint first_span; /* those that touch the row */
    guint end_span;
    bool is_abridged; /* stands for several rows that all lie in one span */
};

struct rows {
    GArray *spans; /* none is empty and none overlap: a union shows its largest member */
    GArray *rows;
};

#define ROW_AT(all, index) (&g_array_index((all)->rows, struct row, index))

struct rows rows_of(const struct record *record, unsigned bytes_per_row);
void rows_clear(struct rows *rows);

/* The part of a span that lies in a row. */
struct span row_clip(const struct row *row, const struct span *span);

#endif
