/* The mean, the median and the percentiles of some numbers. None of it needs libm, so the shim may use it. */
#pragma once

#include <stdint.h>

#include "common/base/array.h"

typedef ARRAY(double) sample_list;

/* The one rule for every percentile: it is the least value that at least `percent` of all do not exceed, so the median
 * of an even count is the lower of the two in the middle. Gives its index among `count` values in ascending order. */
static inline uint64_t percentile_index(uint64_t count, double percent)
{
    double rank = MAX(1, MIN(percent, 100) * (double)count / 100);
    return (uint64_t)rank - ((double)(uint64_t)rank == rank);
}

static inline int samples_ascending(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

/* Sorts the values. Gives 0 if there are none. */
static inline double percentile_of(double *values, size_t count, double percent)
{
    if (count > 1)
        qsort(values, count, sizeof *values, samples_ascending);
    return count ? values[percentile_index(count, percent)] : 0;
}

#define median_of(values, count) percentile_of(values, count, 50)

static inline double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : 0;
}
