/* Percentiles, and how often each confidence interval holds the truth in seeded simulations of frame times. */
#include "unit.h"

#include <math.h>

#include "analysis/diagnose/experiments.h"
#include "common/stats/histogram.h"

static unsigned short seed[3] = {1, 2, 3};

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

/* The times of frames or blocks, around 10. */
struct machine {
    int count;
    double memory;        /* the number of times after which the drift's correlation has fallen to 1/e */
    double drift, jitter; /* standard deviations of the logarithm */
    double hitches;       /* the share of times that are four times as long */
    bool steps;           /* the drift jumps between two levels, as when another program comes and goes */
    double level;
};

static double next_time(struct machine *machine)
{
    double kept = exp(-1 / machine->memory);
    machine->level = kept * machine->level + sqrt(1 - kept * kept) * normal();
    double drift = machine->drift * (machine->steps ? copysign(1, machine->level) : machine->level);
    return 10 * exp(drift + machine->jitter * normal()) * (erand48(seed) < machine->hitches ? 4 : 1);
}

static const struct machine machines[] = {
    {400, 1, 0, 0.05, 0, false, 0},        {400, 1, 0, 0.05, 0.02, false, 0},  {400, 7, 0.15, 0.05, 0, false, 0},
    {400, 20, 0.15, 0.05, 0.02, false, 0}, {400, 50, 0.15, 0.05, 0, false, 0}, {400, 30, 0.2, 0.1, 0, true, 0},
    {100, 10, 0.15, 0.05, 0.03, false, 0}, {20, 2, 0.15, 0.05, 0, false, 0},
};

TEST(every_percentile_is_a_value_that_occurred)
{
    static struct histogram histogram;
    double values[] = {40e6, 10e6, 30e6, 20e6};
    assert_true(median_of(values, 4) == 20e6 && median_of(values, 3) == 20e6 && median_of(values, 0) == 0);
    assert_true(percentile_of(values, 4, 0) == 10e6 && percentile_of(values, 4, 75.1) == 40e6);
    for (uint64_t count = 1; count < 2000; count++)
        for (uint64_t percent = 1; percent <= 100; percent++)
            assert_int_equal(percentile_index(count, (double)percent), (count * percent + 99) / 100 - 1);
    for (size_t i = 0; i < LENGTH(values); i++)
        histogram_add(&histogram, (int64_t)values[i]);
    assert_in_range(histogram_percentile(&histogram, 50), 19960000, 20040000);
}

TEST(margins_are_those_of_students_distribution)
{
    enum { DRAWS = 20000 };
    for (int degrees = 1; degrees < 100; degrees += 1 + degrees / 10 * 20) {
        struct estimate estimate = {5, 2, degrees};
        int outside[2] = {0};
        for (int i = 0; i < DRAWS; i++)
            for (enum confidence level = CONFIDENCE_95; level <= CONFIDENCE_99; level++)
                outside[level] += fabs(estimate_draw(estimate, seed) - 5) > estimate_margin(estimate, level);
        assert_in_range(outside[CONFIDENCE_95], DRAWS * 45 / 1000, DRAWS * 55 / 1000);
        assert_in_range(outside[CONFIDENCE_99], DRAWS * 75 / 10000, DRAWS * 125 / 10000);
    }
}

enum { RUNS = 400 };

/* Runs of a machine, one after another in one list, so that the whole list gives the true figures. */
static sample_list simulate_runs(struct machine machine)
{
    sample_list times = {0};
    for (int run = 0; run < RUNS; run++) {
        machine.level = normal();
        for (int i = 0; i < machine.count; i++)
            *array_add(&times) = next_time(&machine);
    }
    return times;
}

static bool holds(struct estimate estimate, double truth, enum confidence level)
{
    return fabs(estimate.value - truth) <= estimate_margin(estimate, level);
}

/* Of 400 runs, a true 95% interval misses 20, give or take 4.4. The slowest drift here is at the limit of what a run
 * can show, and makes the 99th percentile's miss 36. */
TEST(the_intervals_of_compare_hold_95_times_in_100)
{
    static const double percents[] = {50, 95, 99};
    enum { MEAN = LENGTH(percents), CHANGE, FIGURES, MOST_MISSES = 38 };
    int all_misses[FIGURES] = {0};
    for (const struct machine *machine = machines; machine < machines + LENGTH(machines); machine++) {
        sample_list times = simulate_runs(*machine);
        double *sorted = memory_copy(times.items, times.count * sizeof *sorted);
        double log_mean = log(mean_of(sorted, times.count)), margins = 0;
        qsort(sorted, times.count, sizeof *sorted, samples_ascending);
        int misses[FIGURES] = {0};
        struct estimate before = {0};
        for (size_t run = 0; run < RUNS; run++) {
            sample_list frames = {times.items + run * machine->count, machine->count, 0};
            for (int i = 0; i < MEAN; i++) {
                struct interval interval = series_percentile(&frames, percents[i]);
                double truth = sorted[percentile_index(times.count, percents[i])];
                misses[i] += !(interval.low <= truth && truth <= interval.high);
            }
            struct estimate after = series_log_mean(&frames);
            misses[MEAN] += !holds(after, log_mean, CONFIDENCE_95);
            misses[CHANGE] += run > 0 && !holds(estimate_difference(after, before), 0, CONFIDENCE_95);
            margins += estimate_margin(after, CONFIDENCE_95);
            before = after;
        }
        for (int i = 0; i < FIGURES; i++) {
            assert_in_range(misses[i], 0, MOST_MISSES);
            all_misses[i] += misses[i];
        }
        assert_true(margins / RUNS < (machine == machines ? 0.012 : 0.35)); /* a wide enough interval always holds */
        free(sorted);
        array_finish(&times);
    }
    for (int i = 0; i < FIGURES; i++)
        assert_in_range(all_misses[i], 0, LENGTH(machines) * RUNS / 20);
}

/* An experiment that saves 40%, in blocks between those of the baseline and among other experiments. */
static struct estimate simulate_diagnosis(struct machine machine, double extra_jitter, int blocks)
{
    enum { EXPERIMENTS = 6 };
    struct measurements measurements = {0};
    struct estimates estimates;
    machine.level = normal();
    double before = 1e6 * next_time(&machine);
    for (int i = 0; i < EXPERIMENTS * blocks; i++) {
        double ns = 0.6e6 * next_time(&machine) * exp(extra_jitter * normal()), after = 1e6 * next_time(&machine);
        if (i % EXPERIMENTS == 0)
            measurements_add(&measurements, EXPERIMENT_NULL_FS, &(struct block_result){.frames = 1, .ns = (int64_t)ns},
                             before, after);
        *array_add(&measurements.baseline_ns) = before = after;
    }
    estimates_make(&estimates, &measurements);
    measurements_finish(&measurements);
    return estimates.log_ratio[EXPERIMENT_NULL_FS];
}

/* Of 1000 diagnoses, a true 99% interval misses 10, give or take 3.1. */
TEST(the_intervals_of_diagnose_hold_99_times_in_100)
{
    enum { TRIALS = 1000, MOST_MISSES = 20 };
    static const int block_counts[] = {1, 2, 3, 5, 8, 15};
    for (size_t i = 0; i < 2 * LENGTH(machines); i++) {
        for (size_t j = 0; j < LENGTH(block_counts); j++) {
            int misses = 0;
            double margins = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                struct estimate estimate = simulate_diagnosis(machines[i / 2], i % 2 ? 0.1 : 0, block_counts[j]);
                misses += !holds(estimate, log(0.6), CONFIDENCE_99);
                margins += estimate_margin(estimate, CONFIDENCE_99);
            }
            assert_in_range(misses, 0, MOST_MISSES);
            assert_true(block_counts[j] < 8 || margins / TRIALS < 0.8 / sqrt(block_counts[j]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_percentile_is_a_value_that_occurred),
        cmocka_unit_test(margins_are_those_of_students_distribution),
        cmocka_unit_test(the_intervals_of_compare_hold_95_times_in_100),
        cmocka_unit_test(the_intervals_of_diagnose_hold_99_times_in_100),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
