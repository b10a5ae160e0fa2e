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
    *sample = (struct sample){0};
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

struct estimate sample_estimate(const struct sample *sample)
{
    size_t count = sample->count;
    if (!count)
        return (struct estimate){NAN, NAN};
    double *sorted = must_have(calloc(count, sizeof *sorted));
    memcpy(sorted, sample->values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_values);
    double median = quantile(sorted, count, 0.5);
    double range = quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25);
    free(sorted);
    return (struct estimate){median, count > 1 && median != 0 ? range / 2 / fabs(median) : NAN};
}

struct estimate sample_ratio(const struct sample *sample, const struct sample *base)
{
    struct sample ratios = {0};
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
