/* The distributions of two runs' frame times. */
#include "analysis/compare/runs.h"

#include <math.h>

enum { BINS = 48 };

/* An infinite bound becomes null. */
static void add_interval(cJSON *side, const char *key, struct interval interval)
{
    cJSON *item = cJSON_AddObjectToObject(side, key);
    cJSON_AddNumberToObject(item, "ms", interval.value);
    cJSON_AddNumberToObject(item, "low_ms", interval.low);
    cJSON_AddItemToObject(item, "high_ms",
                          isinf(interval.high) ? cJSON_CreateNull() : cJSON_CreateNumber(interval.high));
}

static void describe_side(const sample_list *times, double bin_ms, cJSON *item)
{
    struct estimate log_mean = series_log_mean(times);
    double mean = exp(log_mean.value), factor = exp(estimate_margin(log_mean, CONFIDENCE_95)), bins[BINS] = {0};
    json_add_count(item, "frames", times->count);
    add_interval(item, "mean", (struct interval){mean, mean / factor, mean * factor});
    add_interval(item, "median", series_percentile(times, 50));
    add_interval(item, "p95", series_percentile(times, 95));
    add_interval(item, "p99", series_percentile(times, 99));
    array_for_each(ms, times)
        bins[(size_t)fmin(*ms / bin_ms, BINS - 1)]++;
    cJSON_AddItemToObject(item, "histogram", cJSON_CreateDoubleArray(bins, BINS));
}

struct estimate add_frame_changes(const struct run_side sides[2], cJSON *answer)
{
    const sample_list *before = &sides[BEFORE].frame_ms, *after = &sides[AFTER].frame_ms;
    cJSON *frames = cJSON_AddObjectToObject(answer, "frames");
    double bin_ms = 1.5 * fmax(series_percentile(before, 95).value, series_percentile(after, 95).value) / BINS;
    cJSON_AddNumberToObject(frames, "bin_ms", bin_ms);
    for (int side = BEFORE; side <= AFTER; side++)
        describe_side(&sides[side].frame_ms, bin_ms, cJSON_AddObjectToObject(frames, side_names[side]));
    return estimate_difference(series_log_mean(after), series_log_mean(before));
}
