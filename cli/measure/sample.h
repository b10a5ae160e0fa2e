/* Repeated measurements of one thing. Summaries use ranks, so one disturbed run changes little. */
#ifndef SNUG_SAMPLE_H
#define SNUG_SAMPLE_H

#include <stddef.h>

/* With fewer runs than this on each side, no difference can be told from noise. */
enum { SAMPLE_ENOUGH = 5 };

struct sample {
    size_t count;
    double *values; /* in the order measured */
};

struct estimate {
    double value;  /* the median; NAN for an empty sample */
    double spread; /* half the interquartile range, as a share of the median; NAN for one run */
};

void sample_add(struct sample *sample, double value);
void sample_clear(struct sample *sample);
struct estimate sample_estimate(const struct sample *sample);

/* The least value for a `share` of 0, and the greatest for 1. NAN for an empty sample. */
double sample_quantile(const struct sample *sample, double share);

/* `sample` over `base`, run by run, which cancels what drifts slowly. */
struct estimate sample_ratio(const struct sample *sample, const struct sample *base);

/* Whether the two differ by more than chance would give about once in 80 times. */
bool sample_differs(const struct sample *sample, const struct sample *base);

#endif
