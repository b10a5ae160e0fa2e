/* Whether new blocks will be filled, and so should get huge pages. Only the program knows, so some
 * get small pages as a trial. If the thread then takes about one fault for each page, blocks of
 * that size earn credit, which later ones spend on huge pages. Call with no lock held. */
#ifndef SNUG_FORECAST_H
#define SNUG_FORECAST_H

#include "heap/pages/pages.h"

/* What a span is for. Blocks within a factor of two of each other share their evidence. */
struct purpose {
    size_t block_bytes;
    bool is_zeroed;
};

/* Judges this thread's trial, if it is long enough. Call before a new block is noted. */
void forecast_review(void);

/* How clean pages should be taken for it. `slack` is what may become resident ahead of need. */
enum page_growth forecast_growth(struct purpose purpose, size_t slack);

/* Tells what was taken, and how much of it was made resident on the forecast's word. */
void forecast_note(struct purpose purpose, size_t clean_bytes, size_t filled_bytes);

/* The heap's own faults are no evidence. The second comes before an unknown number of them. */
void forecast_note_populated(size_t bytes);
void forecast_drop_trial(void);

/* Whether such blocks were last found to have a fifth of their pages written, or more. */
bool forecast_is_dense(struct purpose purpose);

/* How many new pages it has lately taken to make one resident; at least 1. */
size_t forecast_sparseness(void);

#endif
