/* Zeroing used pages so that sparse blocks stay sparse and busy ones stay resident. */
#ifndef SNUG_ZERO_H
#define SNUG_ZERO_H

#include <stdint.h>

enum zeroing {
    ZERO_DENSE,     /* the program will write to enough of the pages that none is worth sparing */
    ZERO_SPARSE,    /* it will not, but other blocks may soon */
    ZERO_UNTOUCHED, /* nor are they likely to: most of the heap has never been resident */
};

/* For whole pages of a taken span. Call with no lock held. */
void zero_pages(uintptr_t start, uintptr_t end, enum zeroing how);

#endif
