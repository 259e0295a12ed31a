/* Frame times. Neighbouring frames are not independent, so the intervals come from ten blocks of each run. */
#include "analysis/compare/runs.h"

#include <math.h>

#include "analysis/diagnose/estimate.h"
#include "common/base/clock.h"

enum { BLOCKS = 10, BINS = 48 };
#define STUDENT_95 2.262 /* for nine degrees of freedom */
#define NORMAL_95 1.96

enum figure { MEAN, MEDIAN, P95, P99, FIGURE_COUNT };

static const double ranks[FIGURE_COUNT] = {[MEDIAN] = 0.5, [P95] = 0.95, [P99] = 0.99};

static double at_rank(const double *sorted, size_t count, double rank)
{
    return sorted[(size_t)fmin(fmax(ceil(rank * (double)count) - 1, 0), (double)count - 1)];
}

/* Sorts the values. */
static double figure_of(double *ms, size_t count, enum figure figure)
{
    double median = median_of(ms, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += ms[i];
    return figure == MEAN ? sum / (double)count : figure == MEDIAN ? median : at_rank(ms, count, ranks[figure]);
}

static double *frame_times(const struct run_side *side)
{
    double *ms = NEW_ARRAY(double, side->selection.frames.count);
    for (size_t i = 0; i < side->selection.frames.count; i++)
        ms[i] = ns_to_ms(MAX(1, side->selection.frames.items[i]->length_ns));
    return ms;
}

/* Of the figure's logarithm. */
static struct estimate estimate_by_blocks(const struct run_side *side, enum figure figure)
{
    size_t count = side->selection.frames.count;
    double *ms = frame_times(side), logs[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++)
        logs[i] = log(figure_of(ms + count * i / BLOCKS, count * (i + 1) / BLOCKS - count * i / BLOCKS, figure));
    free(ms);
    return estimate_of(&(sample_list){logs, BLOCKS, BLOCKS}, 0);
}

static void describe_side(const struct run_side *side, double bin_ms, cJSON *item)
{
    static const char *const keys[FIGURE_COUNT] = {"mean", "median", "p95", "p99"};
    size_t count = side->selection.frames.count;
    double *ms = frame_times(side), bins[BINS] = {0};
    json_add_count(item, "frames", count);
    for (enum figure figure = MEAN; figure < FIGURE_COUNT; figure++) {
        cJSON *part = cJSON_AddObjectToObject(item, keys[figure]);
        double value = figure_of(ms, count, figure), rank = ranks[figure];
        double spread = exp(STUDENT_95 * estimate_by_blocks(side, MIN(figure, MEDIAN)).error);
        /* A tail has too few frames in each block. It drifts as the median does, and its rank is uncertain besides. */
        double reach = figure > MEDIAN ? NORMAL_95 * sqrt(rank * (1 - rank) / (double)count) : 0;
        cJSON_AddNumberToObject(part, "ms", value);
        cJSON_AddNumberToObject(part, "low_ms", (reach > 0 ? at_rank(ms, count, rank - reach) : value) / spread);
        cJSON_AddNumberToObject(part, "high_ms", (reach > 0 ? at_rank(ms, count, rank + reach) : value) * spread);
    }
    for (size_t i = 0; i < count; i++)
        bins[(size_t)fmin(ms[i] / bin_ms, BINS - 1)]++;
    cJSON_AddItemToObject(item, "histogram", cJSON_CreateDoubleArray(bins, BINS));
    free(ms);
}

struct change add_frame_changes(const struct run_side sides[2], cJSON *answer)
{
    cJSON *frames = cJSON_AddObjectToObject(answer, "frames");
    double widest_ms = 0;
    for (int side = BEFORE; side <= AFTER; side++) {
        double *ms = frame_times(&sides[side]);
        widest_ms = fmax(widest_ms, 1.5 * figure_of(ms, sides[side].selection.frames.count, P95));
        free(ms);
    }
    cJSON_AddNumberToObject(frames, "bin_ms", widest_ms / BINS);
    for (int side = BEFORE; side <= AFTER; side++)
        describe_side(&sides[side], widest_ms / BINS, cJSON_AddObjectToObject(frames, side_names[side]));
    struct estimate before = estimate_by_blocks(&sides[BEFORE], MEAN), after = estimate_by_blocks(&sides[AFTER], MEAN);
    return (struct change){after.value - before.value, STUDENT_95 * hypot(before.error, after.error),
                           STUDENT_95 * hypot(estimate_by_blocks(&sides[BEFORE], MEDIAN).error,
                                              estimate_by_blocks(&sides[AFTER], MEDIAN).error)};
}
