/* The mean, the median and the percentiles of some numbers. None of it needs libm, so the shim may use it. */
#pragma once

#include <stdint.h>

#include "common/base/array.h"

typedef ARRAY(double) sample_list;

/* The one rule for every percentile: it is the least value that at least `percent` of all do not exceed. So it is
 * always a value that occurred, and the median of an even count is the lower of the two in the middle.
 * This gives its index among `count` values, at least one, in ascending order. */
uint64_t percentile_index(uint64_t count, double percent);

/* These sort the values, and give 0 if there are none. */
double percentile_of(double *values, size_t count, double percent);
double median_of(double *values, size_t count);

double mean_of(const double *values, size_t count);
void samples_sort(double *values, size_t count);
