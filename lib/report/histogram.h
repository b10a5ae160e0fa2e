/* The counts behind a report. All zeroes is an empty histogram. Any thread may add to one without a
 * lock, and so may any process that maps it: the layout is the same at both word sizes. */
#ifndef SNUG_HISTOGRAM_H
#define SNUG_HISTOGRAM_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* SNUG_REPORT=histogram:PATH adds to the histogram in that file and prints nothing. `snug run
 * --report` uses it to cover a whole tree of processes, however each of them ends. */
#define HISTOGRAM_PREFIX "histogram:"
#define HISTOGRAM_MAGIC UINT64_C(0x736e75676c656401)

enum {
    HISTOGRAM_RANKS = 64, /* powers of two */
    HISTOGRAM_REQUESTS = 1 << 16,
    HISTOGRAM_TEXT_BYTES = 512 * 1024, /* holds a line for every alignment and size range */
};

struct histogram_total {
    alignas(8) _Atomic uint64_t blocks, asked, given;
};

struct histogram_request {
    alignas(8) _Atomic uint64_t key, blocks, waste; /* key: size and alignment, or 0 if unused */
};

struct histogram {
    alignas(8) _Atomic uint64_t magic, processes, peak_live;
    alignas(8) _Atomic uint64_t unlisted_waste; /* from requests that found no room below */
    struct histogram_total totals[HISTOGRAM_RANKS + 1]
                                 [HISTOGRAM_RANKS]; /* by alignment, then size */
    struct histogram_request requests[HISTOGRAM_REQUESTS];
};

/* `live` is the bytes that the calling process holds, this block included. */
void histogram_add(struct histogram *histogram, size_t align, size_t asked, size_t given,
                   size_t live);

/* Writes the report into `text`, of HISTOGRAM_TEXT_BYTES, and returns its length. */
size_t histogram_format(const struct histogram *histogram, const char *title,
                        uint64_t peak_resident, char *text);

#endif
