/* Counts of requests by alignment and size. All zeroes is an empty histogram. Any thread may add to
 * one without a lock, and so may any process that maps it: the layout is the same at both word
 * sizes. */
#ifndef SNUG_HISTOGRAM_H
#define SNUG_HISTOGRAM_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_RANKS = 64,        /* powers of two */
    HISTOGRAM_SMALLEST_RANK = 4, /* sizes up to 16 share it */
    HISTOGRAM_ROWS = HISTOGRAM_RANKS + 1,
    HISTOGRAM_ROW_BITS = 7,
    HISTOGRAM_REQUESTS = 1 << 16,
};

struct histogram_total {
    alignas(8) _Atomic uint64_t blocks, asked, given;
};

struct histogram_request {
    alignas(8) _Atomic uint64_t key; /* 1 + size and row, or 0 if unused */
    alignas(8) _Atomic uint64_t blocks, waste;
};

struct histogram {
    alignas(8) _Atomic uint64_t unlisted_waste; /* from requests that found no room below */
    struct histogram_total totals[HISTOGRAM_ROWS][HISTOGRAM_RANKS]; /* by alignment, then size */
    struct histogram_request requests[HISTOGRAM_REQUESTS];
};

/* Row 0 is for an `align` of 0, which means that the caller named none. */
unsigned histogram_row_of(uint64_t align);
uint64_t histogram_align_of(unsigned row);

void histogram_add(struct histogram *histogram, size_t align, size_t asked, size_t given);

/* Fills `worst` with up to `most` requests that waste most, in falling order; returns how many. */
size_t histogram_find_worst(const struct histogram *histogram,
                            const struct histogram_request **worst, size_t most);

#endif
