#include "measure/sample.h"

#include "measure/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void sample_add(struct sample *sample, double value)
{
    sample->values = must_have(reallocarray(sample->values, sample->count + 1, sizeof value));
    sample->values[sample->count++] = value;
}

void sample_clear(struct sample *sample)
{
    free(sample->values);
    *sample = (struct sample){};
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double sample_quantile(const struct sample *sample, double share)
{
    size_t count = sample->count;
    if (!count)
        return NAN;
    double *sorted = must_have(calloc(count, sizeof *sorted));
    memcpy(sorted, sample->values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_values);
    double place = share * (double)(count - 1);
    double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    free(sorted);
    return below + (above - below) * (place - floor(place));
}

struct estimate sample_estimate(const struct sample *sample)
{
    double median = sample_quantile(sample, 0.5);
    double range = sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25);
    return (struct estimate){median,
                             sample->count > 1 && median != 0 ? range / 2 / fabs(median) : NAN};
}

struct estimate sample_ratio(const struct sample *sample, const struct sample *base)
{
    struct sample ratios = {};
    for (size_t i = 0; i < sample->count && i < base->count; i++)
        sample_add(&ratios, sample->values[i] / base->values[i]);
    struct estimate estimate = sample_estimate(&ratios);
    sample_clear(&ratios);
    return estimate;
}

/* The Mann-Whitney test, by its normal approximation. */
bool sample_differs(const struct sample *sample, const struct sample *base)
{
    double lead = 0;
    for (size_t i = 0; i < sample->count; i++)
        for (size_t j = 0; j < base->count; j++)
            lead += compare_values(&sample->values[i], &base->values[j]) / 2.0;
    double m = (double)sample->count, n = (double)base->count;
    return fabs(lead) > 2.5 * sqrt(m * n * (m + n + 1) / 12);
}
