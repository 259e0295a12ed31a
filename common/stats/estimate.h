/* Estimates from noisy times, with confidence intervals. tests/unit/stats.c simulates how often each interval holds the
 * truth. These need libm, so the shim cannot use them. */
#pragma once

#include "common/stats/samples.h"

struct estimate {
    double value, standard_error;
    int degrees_of_freedom; /* 0 without samples */
};

struct interval {
    double value, low, high;
};

enum confidence { CONFIDENCE_95, CONFIDENCE_99 };

/* Half the width of the confidence interval. */
double estimate_margin(struct estimate estimate, enum confidence confidence);

/* Of two independent estimates: `a` less `b`. */
struct estimate estimate_difference(struct estimate a, struct estimate b);

/* A random value from the estimate's distribution. `seed` is erand48's. */
double estimate_draw(struct estimate estimate, unsigned short seed[3]);

/* For independent samples, such as an experiment's interleaved blocks: their mean without the highest and lowest fifth.
 * `usual_variance` counts as two more samples of the spread, so that a few that happen to agree do not look certain. */
struct estimate estimate_trimmed_mean(const sample_list *samples, double usual_variance);

/* For ten or more times in the order in which they occurred, such as a run's frames, which drift and so are not
 * independent. Drift that is slower than about an eighth of the series cannot be measured within it. */

/* The logarithm of their mean. */
struct estimate series_log_mean(const sample_list *times);

/* With a 95% interval, whose `high` is infinite if there are too few times to bound the percentile. */
struct interval series_percentile(const sample_list *times, double percent);
