/* Where the suite's rows come from. */
#ifndef SNUG_ROWS_H
#define SNUG_ROWS_H

#include "runner/suite.h"

/* The synthetic workloads and access costs, as the workload program lists them. */
void rows_add_workloads(struct suite *suite);

/* A row for each seed in the settings' range. */
void rows_add_random(struct suite *suite);

/* Debian's programs on the inputs in bench/programs. One that is not installed fails its row. */
void rows_add_programs(struct suite *suite);

/* A seeded grid of sizes from 16 B to 512 KiB and alignments from 16 B to 4 KiB. */
void rows_add_grid(struct suite *suite);

#endif
