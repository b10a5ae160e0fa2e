/* Models of an arena and a pool, stepped as tests/support/model.h is. The first step of an input
 * makes one; `clear` checks and destroys it. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdint.h>

void arena_model_step(uint64_t choice);
void arena_model_clear(void);

void pool_model_step(uint64_t choice);
void pool_model_clear(void);

#endif
