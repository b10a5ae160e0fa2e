#include "profile/histogram.h"

enum { PROBES = 16 };

/* The exponent of the least power of two that is not below `value`. */
static unsigned rank_of(uint64_t value)
{
    return value <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(value - 1);
}

unsigned histogram_row_of(uint64_t align)
{
    return align ? (unsigned)__builtin_ctzll(align) + 1 : 0;
}

uint64_t histogram_align_of(unsigned row)
{
    return row ? UINT64_C(1) << (row - 1) : 0;
}

static void add_waste(struct histogram *histogram, unsigned row, uint64_t asked, uint64_t waste)
{
    uint64_t key = (asked << HISTOGRAM_ROW_BITS | row) + 1;
    /* Nearby sizes start in nearby slots, so that the table adds few resident pages. */
    uint64_t slot = asked + row * 4099;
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

void histogram_add(struct histogram *histogram, size_t align, size_t asked, size_t given)
{
    unsigned row = histogram_row_of(align), rank = rank_of(asked);
    struct histogram_total *total =
        &histogram->totals[row][rank > HISTOGRAM_SMALLEST_RANK ? rank : HISTOGRAM_SMALLEST_RANK];
    total->blocks++;
    total->asked += asked;
    total->given += given;
    if (given > asked)
        add_waste(histogram, row, asked, given - asked);
}

size_t histogram_find_worst(const struct histogram *histogram,
                            const struct histogram_request **worst, size_t most)
{
    size_t count = 0;
    for (size_t slot = 0; slot < HISTOGRAM_REQUESTS; slot++) {
        const struct histogram_request *request = &histogram->requests[slot];
        if (!request->waste || (count == most && request->waste <= worst[count - 1]->waste))
            continue;
        size_t place = count < most ? count++ : count - 1;
        for (; place > 0 && worst[place - 1]->waste < request->waste; place--)
            worst[place] = worst[place - 1];
        worst[place] = request;
    }
    return count;
}
