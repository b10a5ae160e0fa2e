/* A table with its addresses named, and the sites that are alike merged. */
#ifndef SNUG_PROFILE_H
#define SNUG_PROFILE_H

#include "source.h"
#include "symbols.h"

enum moment { ALLOCATED, LIVE, PEAK, MOMENTS };

struct site {
    GPtrArray *frames; /* innermost first, from the allocator's caller to main */
    uint64_t align;    /* that the blocks were given */
    struct profile_figures at[MOMENTS];
};

struct profile {
    struct source source;
    GPtrArray *sites;                      /* the largest at the peak first */
    GPtrArray *processes;                  /* copies, oldest first */
    const struct profile_process *largest; /* of those, at its peak; NULL if there are none */
    struct profile_figures total[MOMENTS];
    uint64_t samples;
};

struct profile profile_read(struct source source);

#endif
