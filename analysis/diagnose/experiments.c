#include "analysis/diagnose/experiments.h"

#include <math.h>

#include "analysis/diagnose/inference.h"

#define NO_GEOMETRY (OVERRIDE_BIT(NULL_VIEWPORT) | OVERRIDE_BIT(ONE_PRIMITIVE))
#define FLOOR (NO_GEOMETRY | OVERRIDE_BIT(NO_CLEAR))

/* Times the baseline's. An experiment's frames are often shorter, so the same noise is a larger share of them. */
#define EXPERIMENT_VARIANCE 2

/* A single block may have been a hitch, however steady the baseline is. */
#define LONE_BLOCK_DEVIATION 0.15

/* Other processes hardly change the CPU time that the same work takes. */
#define CPU_TIME_DEVIATION 0.05

const struct experiment experiments[EXPERIMENT_COUNT] = {
    [EXPERIMENT_NO_PIXELS] = {"null-viewport", "no pixels", .overrides = OVERRIDE_BIT(NULL_VIEWPORT)},
    [EXPERIMENT_NO_GEOMETRY] = {"no-geometry", "no pixels and one primitive a draw", .overrides = NO_GEOMETRY},
    [EXPERIMENT_FLOOR] = {"floor", "no pixels, geometry or clears", .overrides = FLOOR, .probes = PROBE_PROFILE},
    [EXPERIMENT_NO_DRAWS] = {"no-draws", "no draws or clears",
                             .overrides = OVERRIDE_BIT(NO_DRAWS) | OVERRIDE_BIT(NO_CLEAR), .probes = PROBE_PROFILE},
    [EXPERIMENT_PROFILE] = {"profile", "each call timed", .probes = PROBE_PROFILE, .is_hidden = true},
    [EXPERIMENT_VSYNC] = {"no-vsync", "no waiting for the display", .overrides = 0},
    [EXPERIMENT_VSYNC_FLOOR] = {"floor-with-vsync", "no pixels, geometry or clears, but with vsync",
                                .overrides = FLOOR},
    [EXPERIMENT_VSYNC_DELAY] = {"delay-with-vsync", "a sleep that just misses each refresh, with vsync",
                                .overrides = 0},
    [EXPERIMENT_DELAY] = {"delay", "a sleep of a quarter frame added", .overrides = 0},
    [EXPERIMENT_OTHERS_DELAY] = {"delay-others", "a quarter frame of work added to the other drawing threads",
                                 .probes = PROBE_DELAY_OTHERS},
    [EXPERIMENT_LONG_DELAY] = {"long-delay", "a sleep of a whole frame added", .overrides = 0},
    [EXPERIMENT_DRAINED] = {"drained", "the GPU waited for at each flush", .probes = PROBE_PROFILE | PROBE_DRAIN,
                            .is_hidden = true},
    [EXPERIMENT_DRAINED_NO_PIXELS] = {"drained-no-pixels", "no pixels or clears, and the GPU waited for at each flush",
                                      .overrides = OVERRIDE_BIT(NULL_VIEWPORT) | OVERRIDE_BIT(NO_CLEAR),
                                      .probes = PROBE_PROFILE | PROBE_DRAIN, .is_hidden = true},
    [EXPERIMENT_DRAINED_FLOOR] = {"drained-floor",
                                  "no pixels, geometry or clears, and the GPU waited for at each flush",
                                  .overrides = FLOOR, .probes = PROBE_PROFILE | PROBE_DRAIN, .is_hidden = true},
    [EXPERIMENT_NULL_FS] = {"null-fs", "constant fragment shaders", .overrides = OVERRIDE_BIT(NULL_FS)},
    [EXPERIMENT_TEX2X2] = {"tex2x2", "2x2 textures", .overrides = OVERRIDE_BIT(TEX2X2)},
    [EXPERIMENT_NO_BLEND] = {"no-blend", "no blending", .overrides = OVERRIDE_BIT(NO_BLEND)},
    [EXPERIMENT_HALF_VIEWPORT] = {"half-viewport", "a quarter of the pixels", .probes = PROBE_HALF_VIEWPORT},
    [EXPERIMENT_NO_FILTER] = {"no-filter", "no texture filtering", .overrides = OVERRIDE_BIT(NO_FILTER)},
    [EXPERIMENT_ONE_PRIMITIVE] = {"one-primitive", "one primitive a draw", .overrides = OVERRIDE_BIT(ONE_PRIMITIVE)},
    [EXPERIMENT_NO_UPLOADS] = {"no-uploads", "no pixels, geometry, clears or uploads",
                               .overrides = FLOOR | OVERRIDE_BIT(NO_UPLOADS), .probes = PROBE_PROFILE},
    [EXPERIMENT_DOUBLE_UPLOADS] = {"double-uploads", "no pixels, geometry or clears, and each upload made twice",
                                   .overrides = FLOOR, .probes = PROBE_PROFILE | PROBE_DOUBLE_UPLOADS},
    [EXPERIMENT_REPEAT] = {"repeat", "each draw repeated without effect", .is_hidden = true},
    [EXPERIMENT_NOTHING] = {"nothing", "no change, to show the noise", .overrides = 0},
};

struct experiment experiment_for(enum experiment_id id, const struct facts *facts)
{
    return facts->is_attached ? attached_experiment(id) : experiments[id];
}

void measurements_finish(struct measurements *measurements)
{
    array_finish(&measurements->baseline_ns);
    array_finish(&measurements->delayed_cpu_ratios);
    for (struct series *series = measurements->series; series < measurements->series + EXPERIMENT_COUNT; series++) {
        array_finish(&series->log_ratios);
        array_finish(&series->other_threads);
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
            array_finish(&series->spent[activity]);
    }
}

/* A thread's time in the activities that can hold another thread up. */
static double busy_ns(const int64_t *spent_ns)
{
    double sum = 0;
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        sum += activity == ACTIVITY_ASLEEP || activity == ACTIVITY_SWAP ? 0 : (double)spent_ns[activity];
    return sum;
}

/* Lays the threads' times along one line, as long as that of the thread that ends frames. The other threads' work
 * fills that thread's sleep. If it does not fit there, the threads work side by side. The busier side then sets the
 * pace and counts in full, and the other fills what is left. */
static void merge_threads(const struct block_result *result, double spent_ns[ACTIVITY_COUNT])
{
    double own = busy_ns(result->spent_ns), others = busy_ns(result->others_spent_ns);
    double awake = own + (double)result->spent_ns[ACTIVITY_SWAP];
    double whole = awake + (double)result->spent_ns[ACTIVITY_ASLEEP];
    double others_kept = fmin(others, others > own ? whole : whole - awake);
    double own_kept = fmin(awake, whole - others_kept);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++) {
        double of_others = activity == ACTIVITY_SWAP ? 0 : (double)result->others_spent_ns[activity];
        spent_ns[activity] =
            (double)result->spent_ns[activity] * own_kept / fmax(1, awake) + of_others * others_kept / fmax(1, others);
    }
    spent_ns[ACTIVITY_ASLEEP] = whole - own_kept - others_kept;
}

void measurements_add(struct measurements *measurements, enum experiment_id id, const struct block_result *result,
                      double before_ns, double after_ns)
{
    struct series *series = &measurements->series[id];
    double frames = (double)result->frames, baseline_ns = sqrt(before_ns * after_ns) * frames;
    *array_add(&series->log_ratios) = log((double)result->ns / baseline_ns);
    series->missed_draws = MAX(series->missed_draws, result->missed_draws / result->frames);
    if (id == EXPERIMENT_DELAY && result->cpu_ns > 0 && measurements->baseline_cpu_ns > 0)
        *array_add(&measurements->delayed_cpu_ratios) = (double)result->cpu_ns / frames / measurements->baseline_cpu_ns;
    if (!(experiment_for(id, &measurements->facts).probes & PROBE_PROFILE))
        return;
    /* The profile is a baseline of its own. */
    double whole_ns = id == EXPERIMENT_PROFILE ? (double)result->ns : baseline_ns;
    double spent_ns[ACTIVITY_COUNT];
    merge_threads(result, spent_ns);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        *array_add(&series->spent[activity]) = spent_ns[activity] / whole_ns;
    double gl_threads_ns = busy_ns(result->others_spent_ns) - (double)result->others_spent_ns[ACTIVITY_WAITS];
    *array_add(&series->other_threads) = fmax(0, (double)result->other_threads_ns - gl_threads_ns) / whole_ns;
    if (id != EXPERIMENT_PROFILE)
        return;
    struct facts *facts = &measurements->facts;
    double weight = 1 / (double)series->log_ratios.count;
    facts->calls += ((double)result->calls / frames - facts->calls) * weight;
    facts->waits += ((double)result->waits / frames - facts->waits) * weight;
    facts->mid_frame_waits += ((double)result->mid_frame_waits / frames - facts->mid_frame_waits) * weight;
    facts->gl_threads = MAX(facts->gl_threads, result->gl_threads);
    facts->busiest_tid = result->busiest_tid;
}

/* How much a block of the baseline differs from its neighbours, as an experiment's would with no effect. */
static double baseline_variance(const sample_list *baseline_ns)
{
    const double unknown = 0.1, least = 0.003, median_to_deviation = 1.4826;
    sample_list differences = {0};
    const double *ns = baseline_ns->items;
    for (size_t i = 1; i + 1 < baseline_ns->count; i++)
        *array_add(&differences) = fabs(log(ns[i] / sqrt(ns[i - 1] * ns[i + 1])));
    double deviation =
        differences.count < 3 ? unknown : median_to_deviation * median_of(differences.items, differences.count);
    array_finish(&differences);
    return pow(fmax(deviation, least), 2);
}

void estimates_make(struct estimates *estimates, const struct measurements *measurements)
{
    double variance = EXPERIMENT_VARIANCE * baseline_variance(&measurements->baseline_ns);
    for (int id = 0; id < EXPERIMENT_COUNT; id++) {
        const struct series *series = &measurements->series[id];
        double least = series->log_ratios.count == 1 ? pow(LONE_BLOCK_DEVIATION, 2) : 0;
        estimates->log_ratio[id] = estimate_trimmed_mean(&series->log_ratios, fmax(variance, least));
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++) {
            double value = estimate_trimmed_mean(&series->spent[activity], 0).value;
            estimates->spent[id][activity] = estimate_trimmed_mean(&series->spent[activity], variance * value * value);
        }
    }
    const struct facts *facts = &measurements->facts;
    estimates->delayed_cpu_ratio = estimate_trimmed_mean(&measurements->delayed_cpu_ratios, pow(CPU_TIME_DEVIATION, 2));
    estimates->is_attached = facts->is_attached;
    estimates->round_trips = facts->waits * facts->round_trip_ns / facts->frame_ns;
    estimates->other_threads =
        facts->is_attached ? infer_other_threads(measurements)
                           : estimate_trimmed_mean(&measurements->series[EXPERIMENT_NO_DRAWS].other_threads, 0).value;
    estimates->null_fs_missed = measurements->series[EXPERIMENT_NULL_FS].missed_draws > 0;
}

static double read_estimate(struct estimate estimate, unsigned short *seed)
{
    return seed && estimate.standard_error > 0 ? estimate_draw(estimate, seed) : estimate.value;
}

void readings_take(struct readings *readings, const struct estimates *estimates, unsigned short *seed)
{
    readings->has_run = 0;
    for (int id = 0; id < EXPERIMENT_COUNT; id++) {
        readings->has_run |= (unsigned)(estimates->log_ratio[id].degrees_of_freedom > 0) << id;
        readings->ratio[id] = exp(read_estimate(estimates->log_ratio[id], seed));
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
            readings->spent[id][activity] = fmax(0, read_estimate(estimates->spent[id][activity], seed));
    }
    readings->delayed_cpu_ratio = read_estimate(estimates->delayed_cpu_ratio, seed);
    readings->other_threads = estimates->other_threads;
    readings->null_fs_missed = estimates->null_fs_missed;
    if (estimates->is_attached)
        readings_infer(readings, estimates->round_trips);
}
