/* Zeroing used pages so that sparse blocks stay sparse and busy ones stay resident. */
#ifndef SNUG_ZERO_H
#define SNUG_ZERO_H

#include <stdbool.h>
#include <stdint.h>

/* For whole pages of a taken span. `is_dense` says that the program will write to enough of them
 * that none is worth sparing. Call with no lock held. */
void zero_pages(uintptr_t start, uintptr_t end, bool is_dense);

#endif
