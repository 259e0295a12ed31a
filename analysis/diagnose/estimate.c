#include "analysis/diagnose/estimate.h"

#include <math.h>

enum { PRIOR_SAMPLES = 2 };

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, size_t count)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The error is Yuen's, from the variance with the trimmed samples moved to the nearest kept one. */
struct estimate estimate_of(const sample_list *samples, double usual_variance)
{
    size_t count = samples->count, cut = count / 5, kept = count - 2 * cut;
    if (count == 0)
        return (struct estimate){0};
    double *sorted = memory_copy(samples->items, count * sizeof *sorted), sum = 0, squares = 0;
    qsort(sorted, count, sizeof *sorted, by_value);
    double lowest = sorted[cut], highest = sorted[count - 1 - cut];
    for (size_t i = cut; i < count - cut; i++)
        sum += sorted[i];
    double centre = (sum + (double)cut * (lowest + highest)) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(fmax(sorted[i], lowest), highest) - centre, 2);
    free(sorted);
    int freedom = (int)kept - 1 + PRIOR_SAMPLES;
    return (struct estimate){sum / (double)kept,
                             sqrt((squares + PRIOR_SAMPLES * usual_variance) / freedom / (double)kept), freedom};
}

double estimate_margin(struct estimate estimate)
{
    static const double student[] = {INFINITY, 63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250};
    double freedom = estimate.freedom;
    return estimate.error * (estimate.freedom < (int)LENGTH(student) ? student[estimate.freedom]
                                                                     : 2.576 + 4.9 / freedom + 10 / freedom / freedom);
}

/* Bailey's polar method for Student's distribution. */
double estimate_draw(struct estimate estimate, unsigned short seed[3])
{
    if (estimate.freedom == 0)
        return estimate.value;
    double radius = sqrt(estimate.freedom * (pow(1 - erand48(seed), -2.0 / estimate.freedom) - 1));
    return estimate.value + estimate.error * radius * cos(2 * M_PI * erand48(seed));
}
