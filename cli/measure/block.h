/* What one block of a given size and alignment costs on each contender, as snug-probe finds it. */
#ifndef SNUG_BLOCK_H
#define SNUG_BLOCK_H

#include "measure/race.h"

/* Live bytes behind each footprint: enough to dwarf a part-filled slab or huge page. */
enum { BLOCK_TOTAL_BYTES = 64 << 20 };

struct block {
    size_t align, size;
};

/* "100 B at 64 B". */
char *block_label(struct block block);

/* One run each. The figures are resident and usable bytes per block. */
struct result *block_race_footprint(struct block block, size_t total_bytes,
                                    const struct contenders *contenders);

/* The figure is nanoseconds for one free, one allocation and a first write. */
struct result *block_race_time(struct block block, const struct contenders *contenders,
                               size_t repeats);

#endif
