/* Seeded random records, each as a description and as C source. The tests draw on them too. */
#ifndef BENCH_LAYOUT_SAMPLER_H
#define BENCH_LAYOUT_SAMPLER_H

#include <snug/arena.h>
#include <snug/layout.h>
#include <stdio.h>

enum { SAMPLER_NESTABLE = 8, SAMPLER_MAX_MEMBERS = 64 };

struct sampler {
    const snug_target *target;
    uint64_t seed;
    FILE *source; /* NULL for none */
    size_t max_members;
    bool no_atomics;

    snug_arena *arena;
    unsigned serial;
    const snug_type *nestable[SAMPLER_NESTABLE];
};

/* Set the first group of fields, then call these. A record lasts until sampler_finish. */
void sampler_start(struct sampler *sampler);
const snug_type *sampler_next(struct sampler *sampler);
void sampler_finish(struct sampler *sampler);

#endif
