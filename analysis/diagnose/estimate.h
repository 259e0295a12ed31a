/* A figure from a few noisy samples. */
#pragma once

#include "common/base/array.h"

typedef ARRAY(double) sample_list;

struct estimate {
    double value, error; /* the standard error */
    int freedom;         /* degrees of it; 0 without samples */
};

/* The mean without the highest and lowest fifth. `usual_variance` counts as two more samples of the spread, so that a
 * few that happen to agree do not pass for certainty. */
struct estimate estimate_of(const sample_list *samples, double usual_variance);

/* Half the width of the 99% interval. */
double estimate_margin(struct estimate estimate);

/* A value that the truth may well have. `seed` is erand48's. */
double estimate_draw(struct estimate estimate, unsigned short seed[3]);

/* Sorts the values. 0 if there are none. */
double median_of(double *values, size_t count);
