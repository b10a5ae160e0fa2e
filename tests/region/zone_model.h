/* A model of one zone, for the seeded tests and the fuzzer. The first step makes the zone, in a
 * buffer or on the heap; `clear` checks and destroys it. */
#ifndef TESTS_ZONE_MODEL_H
#define TESTS_ZONE_MODEL_H

#include <stdint.h>

void zone_model_step(uint64_t choice);
void zone_model_clear(void);

#endif
