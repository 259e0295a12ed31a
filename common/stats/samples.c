#include "common/stats/samples.h"

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

void samples_sort(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, by_value);
}

uint64_t percentile_index(uint64_t count, double percent)
{
    double rank = MAX(1, MIN(percent, 100) * (double)count / 100);
    return (uint64_t)rank - ((double)(uint64_t)rank == rank);
}

double percentile_of(double *values, size_t count, double percent)
{
    samples_sort(values, count);
    return count ? values[percentile_index(count, percent)] : 0;
}

double median_of(double *values, size_t count)
{
    return percentile_of(values, count, 50);
}

double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : 0;
}
