#include "common/stats/histogram.h"

#include "common/stats/samples.h"

/* Each power of two has HISTOGRAM_STEPS bins of equal width. */
static int bin_of(int64_t ns)
{
    if (ns < HISTOGRAM_STEPS)
        return ns < 0 ? 0 : (int)ns;
    int shift = __builtin_clzll(HISTOGRAM_STEPS) - __builtin_clzll(ns);
    int bin = shift * HISTOGRAM_STEPS + (int)(ns >> shift);
    return bin < HISTOGRAM_BINS ? bin : HISTOGRAM_BINS - 1;
}

static int64_t middle_of(int bin)
{
    if (bin < HISTOGRAM_STEPS)
        return bin;
    int shift = bin / HISTOGRAM_STEPS - 1;
    return ((int64_t)(HISTOGRAM_STEPS + bin % HISTOGRAM_STEPS) << shift) + (INT64_C(1) << shift) / 2;
}

void histogram_add(struct histogram *histogram, int64_t ns)
{
    histogram->bins[bin_of(ns)]++;
    histogram->count++;
}

int64_t histogram_percentile(const struct histogram *histogram, int percent)
{
    uint64_t wanted = percentile_index(histogram->count, percent) + 1, seen = 0;
    int bin = 0;
    while (bin < HISTOGRAM_BINS - 1 && (seen += histogram->bins[bin]) < wanted)
        bin++;
    return middle_of(bin);
}

int64_t histogram_tail_mean(const struct histogram *histogram, int percent)
{
    uint64_t wanted = percentile_index(histogram->count, percent) + 1, left = wanted;
    double sum = 0;
    for (int bin = HISTOGRAM_BINS - 1; bin >= 0 && left > 0; bin--) {
        uint64_t taken = histogram->bins[bin] < left ? histogram->bins[bin] : left;
        sum += (double)taken * (double)middle_of(bin);
        left -= taken;
    }
    return (int64_t)(sum / (double)wanted);
}
