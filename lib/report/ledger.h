/* The counts behind a report. All zeroes is an empty ledger. Any thread may add to one without a
 * lock, and so may any process that maps it: the layout is the same at both word sizes. */
#ifndef SNUG_LEDGER_H
#define SNUG_LEDGER_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* SNUG_REPORT=ledger:PATH adds to the ledger in that file and prints nothing. `snug run --report`
 * uses it to cover a whole tree of processes, however each of them ends. */
#define LEDGER_PREFIX "ledger:"
#define LEDGER_MAGIC UINT64_C(0x736e75676c656401)

enum {
    LEDGER_RANKS = 64, /* powers of two */
    LEDGER_REQUESTS = 1 << 16,
    LEDGER_TEXT_BYTES = 512 * 1024, /* holds a line for every alignment and size range */
};

struct ledger_total {
    alignas(8) _Atomic uint64_t blocks, asked, given;
};

struct ledger_request {
    alignas(8) _Atomic uint64_t key, blocks, waste; /* key: size and alignment, or 0 if unused */
};

struct ledger {
    alignas(8) _Atomic uint64_t magic, processes, peak_live;
    alignas(8) _Atomic uint64_t unlisted_waste; /* from requests that found no room below */
    struct ledger_total totals[LEDGER_RANKS + 1][LEDGER_RANKS]; /* by alignment, then size */
    struct ledger_request requests[LEDGER_REQUESTS];
};

/* `live` is the bytes that the calling process holds, this block included. */
void ledger_add(struct ledger *ledger, size_t align, size_t asked, size_t given, size_t live);

/* Writes the report into `text`, of LEDGER_TEXT_BYTES, and returns its length. */
size_t ledger_format(const struct ledger *ledger, const char *title, uint64_t peak_resident,
                     char *text);

#endif
