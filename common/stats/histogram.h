/* Durations in constant memory, with percentiles that are right to 0.2%. Zeroed memory is an empty one. */
#pragma once

#include <stdint.h>

enum { HISTOGRAM_STEPS = 256, HISTOGRAM_BINS = 36 * HISTOGRAM_STEPS };

struct histogram {
    uint64_t count;
    uint32_t bins[HISTOGRAM_BINS];
};

void histogram_add(struct histogram *histogram, int64_t ns);

/* By the rule of percentile_index. The histogram must not be empty. */
int64_t histogram_percentile(const struct histogram *histogram, int percent);

/* The mean of the largest `percent` of all values, and of one value at least. */
int64_t histogram_tail_mean(const struct histogram *histogram, int percent);
