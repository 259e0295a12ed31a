#include "common/stats/estimate.h"

#include <math.h>

enum { PRIOR_SAMPLES = 2, FEW_BLOCKS = 3, MANY_BLOCKS = 10 };

/* Student's t: from a table up to 9 degrees of freedom, and from a series in their reciprocal beyond. */
double estimate_margin(struct estimate estimate, enum confidence confidence)
{
    static const double table[][10] = {
        [CONFIDENCE_95] = {INFINITY, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262},
        [CONFIDENCE_99] = {INFINITY, 63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250}};
    static const double series[][3] = {[CONFIDENCE_95] = {1.96, 2.37, 3.1}, [CONFIDENCE_99] = {2.576, 4.9, 10}};
    const double *terms = series[confidence];
    int n = estimate.degrees_of_freedom;
    return estimate.standard_error *
           (n < (int)LENGTH(*table) ? table[confidence][n] : terms[0] + (terms[1] + terms[2] / n) / n);
}

/* The degrees of freedom are Welch's. */
struct estimate estimate_difference(struct estimate a, struct estimate b)
{
    double error = hypot(a.standard_error, b.standard_error), share = error > 0 ? pow(a.standard_error / error, 2) : 1;
    double degrees =
        1 / (pow(share, 2) / MAX(1, a.degrees_of_freedom) + pow(1 - share, 2) / MAX(1, b.degrees_of_freedom));
    return (struct estimate){a.value - b.value, error, (int)lround(degrees)};
}

/* Bailey's polar method for Student's distribution. */
double estimate_draw(struct estimate estimate, unsigned short seed[3])
{
    int n = estimate.degrees_of_freedom;
    double radius = n ? sqrt(n * (pow(1 - erand48(seed), -2.0 / n) - 1)) : 0;
    return estimate.value + estimate.standard_error * radius * cos(2 * M_PI * erand48(seed));
}

static double squared_deviations(const double *values, size_t count)
{
    double mean = mean_of(values, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(values[i] - mean, 2);
    return sum;
}

/* The standard error is Yuen's, from the variance with the trimmed samples moved to the nearest kept one. */
struct estimate estimate_trimmed_mean(const sample_list *samples, double usual_variance)
{
    size_t count = samples->count, cut = count / 5, kept = count - 2 * cut;
    if (count == 0)
        return (struct estimate){0};
    double *sorted = memory_copy(samples->items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, samples_ascending);
    for (size_t i = 0; i < cut; i++)
        sorted[i] = sorted[cut], sorted[count - 1 - i] = sorted[count - 1 - cut];
    int degrees = (int)kept - 1 + PRIOR_SAMPLES;
    double variance = (squared_deviations(sorted, count) + PRIOR_SAMPLES * usual_variance) / degrees;
    struct estimate estimate = {mean_of(sorted + cut, kept), sqrt(variance / (double)kept), degrees};
    free(sorted);
    return estimate;
}

static struct estimate mean_by_blocks(const double *series, size_t count, int blocks)
{
    double means[MANY_BLOCKS];
    for (int i = 0; i < blocks; i++)
        means[i] = mean_of(series + count * i / blocks, count * (i + 1) / blocks - count * i / blocks);
    return (struct estimate){mean_of(series, count), sqrt(squared_deviations(means, blocks) / (blocks - 1) / blocks),
                             blocks - 1};
}

/* The method of batch means. Only long blocks are independent under slow drift, but so few can agree by chance. */
static struct estimate series_mean(const double *series, size_t count)
{
    struct estimate few = mean_by_blocks(series, count, FEW_BLOCKS), many = mean_by_blocks(series, count, MANY_BLOCKS);
    return estimate_margin(few, CONFIDENCE_95) > estimate_margin(many, CONFIDENCE_95) ? few : many;
}

struct estimate series_log_mean(const sample_list *times)
{
    struct estimate mean = series_mean(times->items, times->count);
    return (struct estimate){log(mean.value), mean.standard_error / mean.value, mean.degrees_of_freedom};
}

/* Woodruff's method: the interval for the share of times up to the percentile gives the ranks of its bounds. A bound
 * beyond the times that occurred is the most extreme of them, moved by 2.5 times the mean's margin (by simulation). */
struct interval series_percentile(const sample_list *times, double percent)
{
    size_t count = times->count;
    double *sorted = memory_copy(times->items, count * sizeof *sorted), *is_within = NEW_ARRAY(double, count);
    double value = percentile_of(sorted, count, percent), n = (double)count;
    for (size_t i = 0; i < count; i++)
        is_within[i] = times->items[i] <= value ? 100 : 0;
    struct estimate if_independent = {percent, sqrt(percent * (100 - percent) / n), (int)count};
    double reach = fmax(estimate_margin(series_mean(is_within, count), CONFIDENCE_95),
                        estimate_margin(if_independent, CONFIDENCE_95) + 100 / n);
    double beyond = exp(2.5 * estimate_margin(series_log_mean(times), CONFIDENCE_95));
    struct interval interval = {
        value, sorted[percentile_index(count, percent - reach)] / (reach > percent ? beyond : 1),
        sorted[percentile_index(count, percent + reach)] * (percent + reach > 100 ? beyond : 1)};
    /* The chance that all of the times lie below the true percentile must fit into the upper 2.5%. */
    if (pow(percent / 100, n) > 0.025)
        interval.high = INFINITY;
    free(sorted);
    free(is_within);
    return interval;
}
