/* Works out each call's cost from a series of readings. */
#include <math.h>

#include "common/stats/samples.h"
#include "replay/questions/time/series.h"

enum { FEWEST_STEADY_RUNS = 4, FEW_RUNS_FACTOR = 4 };
#define STEADY_SHARE 0.05
#define DRIFT_SHARE 0.1
#define CALL_NOISE_MS 0.01
#define CLEARLY_MISSED_MS 0.5
/* A larger difference from the pass in one piece is work that the driver drops there, such as a hidden draw's. */
#define LARGEST_ALLOWANCE_MS 0.25
enum { ALLOWANCE_HALVINGS = 16 };

static struct reading reading_at(const struct series *series, size_t call, size_t run)
{
    return series->readings.items[run * series->calls.count + call];
}

bool series_timer_is_true(const struct series *series)
{
    for (size_t call = 0; call < series->calls.count; call++) {
        bool agreed = false;
        for (size_t run = 0; run < series->runs; run++) {
            struct reading reading = reading_at(series, call, run);
            double wall_ms = reading.wall_ms - series->round_trip.wall_ms;
            if (reading.timer_ms < 0)
                return false;
            agreed |= wall_ms - reading.timer_ms < fmax(CLEARLY_MISSED_MS, wall_ms / 4);
        }
        if (!agreed)
            return false;
    }
    return true;
}

double series_ms(const struct series *series, size_t call, size_t run)
{
    struct reading reading = reading_at(series, call, run);
    double ms = series->by_timer ? reading.timer_ms - series->round_trip.timer_ms
                                 : reading.wall_ms - series->round_trip.wall_ms;
    return fmax(0, ms - series->calls.items[call].allowance_ms);
}

struct cost cost_of(double *samples, size_t count)
{
    double lower = percentile_of(samples, count, 25), upper = samples[count - 1 - percentile_index(count, 25)];
    return (struct cost){lower, upper - lower, samples[0], samples[count - 1]};
}

static struct cost cost_in_runs(const struct series *series, size_t call, size_t first, size_t step)
{
    AUTO_FREE double *samples = memory_zeroed(series->runs * sizeof *samples);
    size_t count = 0;
    for (size_t run = first; run < series->runs; run += step)
        samples[count++] = series_ms(series, call, run);
    return cost_of(samples, count);
}

struct cost series_cost(const struct series *series, size_t call)
{
    return cost_in_runs(series, call, 0, 1);
}

double series_together_ms(const struct series *series, size_t call)
{
    AUTO_FREE double *samples = memory_zeroed(series->runs * sizeof *samples);
    for (size_t run = 0; run < series->runs; run++)
        samples[run] = series->together_ms.items[run * series->calls.count + call];
    return fmax(0, cost_of(samples, series->runs).ms - series->round_trip.wall_ms);
}

bool costs_differ(struct cost one, struct cost other, size_t runs)
{
    /* Few runs can lie close together by chance. */
    double spread_ms = fmax(one.spread_ms, other.spread_ms);
    if (runs < FEWEST_STEADY_RUNS)
        spread_ms = fmax(spread_ms * FEW_RUNS_FACTOR, fmax(one.ms, other.ms) * DRIFT_SHARE);
    return runs > 1 && fabs(one.ms - other.ms) > spread_ms + CALL_NOISE_MS;
}

bool series_is_steady(const struct series *series)
{
    double total = 0, disagreement = 0;
    if (series->runs < FEWEST_STEADY_RUNS)
        return false;
    for (size_t call = 0; call < series->calls.count; call++) {
        double even = cost_in_runs(series, call, 0, 2).ms, odd = cost_in_runs(series, call, 1, 2).ms;
        total += (even + odd) / 2;
        disagreement += fmax(0, fabs(even - odd) - CALL_NOISE_MS);
    }
    return disagreement <= total * STEADY_SHARE;
}

/* The overhead of running a call alone. Every call pays it, so it is at most the median cost. Sorts the costs. */
static double allowance_for(double *costs, size_t count, double together_ms)
{
    double low = 0, high = fmin(LARGEST_ALLOWANCE_MS, median_of(costs, count));
    for (int i = 0; i < ALLOWANCE_HALVINGS; i++) {
        double middle = (low + high) / 2, sum = 0;
        for (size_t call = 0; call < count; call++)
            sum += fmax(0, costs[call] - middle);
        *(sum > together_ms ? &low : &high) = middle;
    }
    return low;
}

/* How much of the gap between the calls' sum and the whole pass the noise of the costliest call can explain. That
 * part must not be taken off the cheap calls. */
static double doubt_about(const struct series *series, size_t first, size_t last)
{
    struct cost most = {0};
    for (size_t call = first; call <= last; call++) {
        struct cost cost = series_cost(series, call);
        most = cost.ms > most.ms ? cost : most;
    }
    return fmax(most.spread_ms, most.ms * DRIFT_SHARE);
}

void series_settle(struct series *series)
{
    AUTO_FREE double *costs = NEW_ARRAY(double, series->calls.count);
    for (size_t call = 0; call < series->calls.count; call++)
        costs[call] = series_cost(series, call).ms;
    for (size_t first = 0, last; first < series->calls.count; first = last + 1) {
        last = series_last_of_pass(series, first);
        double allowance_ms = allowance_for(costs + first, last - first + 1,
                                            series_together_ms(series, last) + doubt_about(series, first, last));
        for (size_t call = first; call <= last && last > first; call++)
            series->calls.items[call].allowance_ms = allowance_ms;
    }
}
