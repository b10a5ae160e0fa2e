#include "report/histogram.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    SMALLEST_RANK = 4, /* sizes up to 16 share a line */
    ALIGN_KEY_BITS = 7,
    PROBES = 16,
    WORST_SHOWN = 10,
};

/* The exponent of the least power of two that is not below `value`. */
static unsigned rank_of(uint64_t value)
{
    return value <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(value - 1);
}

static void add_waste(struct histogram *histogram, unsigned align_row, uint64_t asked,
                      uint64_t waste)
{
    uint64_t key = (asked << ALIGN_KEY_BITS | align_row) + 1;
    /* Nearby sizes start in nearby slots, so that the table adds few resident pages. */
    uint64_t slot = asked + align_row * 4099;
    uint64_t step = key * UINT64_C(0x9e3779b97f4a7c15) >> 40 | 1;

    for (int probe = 0; probe < PROBES; probe++, slot += step) {
        struct histogram_request *request = &histogram->requests[slot % HISTOGRAM_REQUESTS];
        uint64_t found = request->key;
        if ((!found && atomic_compare_exchange_strong(&request->key, &found, key)) ||
            found == key) {
            request->blocks++;
            request->waste += waste;
            return;
        }
    }
    histogram->unlisted_waste += waste;
}

void histogram_add(struct histogram *histogram, size_t align, size_t asked, size_t given,
                   size_t live)
{
    unsigned align_row = align ? rank_of(align) + 1 : 0;
    unsigned size_rank = rank_of(asked) > SMALLEST_RANK ? rank_of(asked) : SMALLEST_RANK;
    struct histogram_total *total = &histogram->totals[align_row][size_rank];
    total->blocks++;
    total->asked += asked;
    total->given += given;
    if (given > asked)
        add_waste(histogram, align_row, asked, given - asked);

    uint64_t peak = histogram->peak_live;
    while (live > peak && !atomic_compare_exchange_weak(&histogram->peak_live, &peak, live))
        continue;
}

struct text {
    char *start;
    size_t length;
};

__attribute__((format(printf, 2, 3))) static void append(struct text *text, const char *format, ...)
{
    size_t room = HISTOGRAM_TEXT_BYTES - text->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(text->start + text->length, room, format, arguments);
    va_end(arguments);
    text->length += length < room ? length : room - 1;
}

static void append_align(struct text *text, unsigned align_row)
{
    if (align_row)
        append(text, "%9" PRIu64, UINT64_C(1) << (align_row - 1));
    else
        append(text, "%9s", "default");
}

/* Waste as a share of the bytes given. Integers keep the program's locale out of the report. */
static void append_waste(struct text *text, uint64_t waste, uint64_t given)
{
    unsigned per_mille = given ? (unsigned)(1000.0 * (double)waste / (double)given + 0.5) : 0;
    append(text, " %12" PRIu64 " %4u.%u%%\n", waste, per_mille / 10, per_mille % 10);
}

static void append_total(struct text *text, const char *sizes, const struct histogram_total *total)
{
    uint64_t asked = total->asked, given = total->given;
    append(text, " %17s %10" PRIu64 " %13" PRIu64 " %13" PRIu64, sizes, (uint64_t)total->blocks,
           asked, given);
    append_waste(text, given > asked ? given - asked : 0, given);
}

static void append_totals(struct text *text, const struct histogram *histogram)
{
    struct histogram_total all = {0};
    append(text, "%9s %17s %10s %13s %13s %12s %7s\n", "align", "size", "blocks", "bytes asked",
           "bytes given", "waste", "share");
    for (unsigned row = 0; row <= HISTOGRAM_RANKS; row++) {
        for (unsigned rank = SMALLEST_RANK; rank < HISTOGRAM_RANKS; rank++) {
            const struct histogram_total *total = &histogram->totals[row][rank];
            if (!total->blocks)
                continue;
            uint64_t largest = UINT64_C(1) << rank;
            char sizes[48];
            snprintf(sizes, sizeof sizes, "%" PRIu64 "-%" PRIu64,
                     rank == SMALLEST_RANK ? 0 : largest / 2 + 1, largest);
            append_align(text, row);
            append_total(text, sizes, total);
            all.blocks += total->blocks;
            all.asked += total->asked;
            all.given += total->given;
        }
    }
    append(text, "%9s", "total");
    append_total(text, "", &all);
}

/* Fills `worst` with the requests that waste most, in falling order, and returns how many. */
static size_t find_worst(const struct histogram *histogram, const struct histogram_request **worst)
{
    size_t count = 0;
    for (size_t slot = 0; slot < HISTOGRAM_REQUESTS; slot++) {
        const struct histogram_request *request = &histogram->requests[slot];
        if (!request->waste || (count == WORST_SHOWN && request->waste <= worst[count - 1]->waste))
            continue;
        size_t place = count < WORST_SHOWN ? count++ : count - 1;
        for (; place > 0 && worst[place - 1]->waste < request->waste; place--)
            worst[place] = worst[place - 1];
        worst[place] = request;
    }
    return count;
}

static void append_worst(struct text *text, const struct histogram *histogram)
{
    const struct histogram_request *worst[WORST_SHOWN];
    size_t count = find_worst(histogram, worst);
    if (!count)
        return;

    append(text, "\nRequests that waste most:\n%9s %17s %10s %13s %12s %7s\n", "align", "size",
           "blocks", "given each", "waste", "share");
    for (size_t i = 0; i < count; i++) {
        uint64_t key = worst[i]->key - 1, blocks = worst[i]->blocks, waste = worst[i]->waste;
        uint64_t asked = key >> ALIGN_KEY_BITS;
        append_align(text, (unsigned)(key % (1 << ALIGN_KEY_BITS)));
        append(text, " %17" PRIu64 " %10" PRIu64 " %13" PRIu64, asked, blocks,
               asked + waste / blocks);
        append_waste(text, waste, asked * blocks + waste);
    }
    if (histogram->unlisted_waste)
        append(text, "Too many distinct requests to rank %" PRIu64 " bytes of the waste.\n",
               (uint64_t)histogram->unlisted_waste);
}

size_t histogram_format(const struct histogram *histogram, const char *title,
                        uint64_t peak_resident, char *text)
{
    struct text report = {.start = text};
    append(&report, "snug report: %s\n", title);
    append(&report, "Peak memory: %" PRIu64 " bytes in live blocks, %" PRIu64 " bytes resident\n\n",
           (uint64_t)histogram->peak_live, peak_resident);
    append_totals(&report, histogram);
    append_worst(&report, histogram);
    append(&report, "\n");
    return report.length;
}
