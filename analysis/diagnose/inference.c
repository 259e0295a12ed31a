#include "analysis/diagnose/inference.h"

#include <math.h>

#include "analysis/diagnose/judge.h"

/* No frame takes no time, and a ratio must have a logarithm. */
#define LEAST_RATIO 0.002

/* As a share of the frame. */
#define NOTICEABLE_DRAWING 0.1

/* Half the width and half the height leave a quarter of the pixels. */
#define HALF_VIEWPORT_SAVING 0.75

enum { INTERVAL_DRAWS = 600 };

struct experiment attached_experiment(enum experiment_id id)
{
    struct experiment experiment = experiments[id];
    switch (id) {
    case EXPERIMENT_PROFILE:
    case EXPERIMENT_VSYNC:
    case EXPERIMENT_VSYNC_DELAY:
    case EXPERIMENT_DELAY:
    case EXPERIMENT_OTHERS_DELAY:
    case EXPERIMENT_LONG_DELAY:
    case EXPERIMENT_DRAINED:
    case EXPERIMENT_NOTHING:
        return experiment;
    case EXPERIMENT_DOUBLE_UPLOADS:
        experiment.overrides = 0;
        return experiment;
    case EXPERIMENT_FLOOR: /* shows what the calls cost once the drawing is out of their way */
        experiment.overrides = OVERRIDE_BIT(NO_DRAWS);
        experiment.probes |= PROBE_DRAIN;
        break;
    case EXPERIMENT_NO_BLEND: /* a repeat cannot write without blending, so this measures filling blended draws */
        experiment.overrides = OVERRIDE_BIT(NULL_FS);
        experiment.probes |= PROBE_BLEND_REPEATS;
        break;
    default:
        break;
    }
    /* All are profiled, so that the cost of profiling drops out of their differences. */
    experiment.probes |= PROBE_REPEAT | PROBE_PROFILE;
    return experiment;
}

unsigned attached_experiments_needed(unsigned wanted, const struct readings *readings, const struct facts *facts)
{
    wanted |= 1u << EXPERIMENT_REPEAT;
    /* Drawing that plain repeats do not show may be blending, or uploads that the driver finishes later. */
    if (readings->ratio[EXPERIMENT_FLOOR] < 1 - NOTICEABLE_DRAWING)
        wanted |= 1u << EXPERIMENT_NULL_FS | 1u << EXPERIMENT_NO_BLEND;
    if (facts->upload_bytes > 0)
        wanted |= 1u << EXPERIMENT_DOUBLE_UPLOADS;
    return wanted & ~(1u << EXPERIMENT_NO_DRAWS | 1u << EXPERIMENT_VSYNC_FLOOR);
}

static double positive(double value)
{
    return fmax(0, value);
}

static double waiting(const double *spent)
{
    return spent[ACTIVITY_WAITS] + spent[ACTIVITY_SWAP];
}

/* Fills in where the drawing thread's time would go without pixels, geometry or clears, and returns the share that
 * would be saved. That share is its waits for the drawing: the drained time, and the part of any other activity that
 * grew when whole draws were repeated. Some drivers shade vertices inside the draw call, and a thread may sleep until
 * another has drawn. */
static double infer_floor(double *floor, const struct readings *measured, double round_trips, double uploads)
{
    const double *usual = measured->spent[EXPERIMENT_PROFILE], *drained = measured->spent[EXPERIMENT_FLOOR];
    const double *whole = measured->spent[EXPERIMENT_REPEAT], *empty = measured->spent[EXPERIMENT_NO_GEOMETRY];
    memcpy(floor, usual, ACTIVITY_COUNT * sizeof *floor);
    floor[ACTIVITY_WAITS] = fmin(usual[ACTIVITY_WAITS], drained[ACTIVITY_WAITS]);
    floor[ACTIVITY_SWAP] = fmin(usual[ACTIVITY_SWAP], drained[ACTIVITY_SWAP]);

    /* A draw that ran alone took its time out of the calls. */
    double alone = drained[ACTIVITY_VERTICES] + positive(drained[ACTIVITY_UNREACHED] - usual[ACTIVITY_UNREACHED]);
    floor[ACTIVITY_CALLS] -= fmin(alone, positive(usual[ACTIVITY_CALLS] - drained[ACTIVITY_CALLS]));
    floor[ACTIVITY_CALLS] = positive(floor[ACTIVITY_CALLS] - positive(whole[ACTIVITY_CALLS] - empty[ACTIVITY_CALLS]));

    /* Calls that wait for drawing do not while it is drained. If they wait for a driver's thread to work through the
     * calls instead, then even empty repeats add that much. */
    double by_empty_repeats = positive(empty[ACTIVITY_CALLS] + empty[ACTIVITY_SMALL_DRAWS] - usual[ACTIVITY_CALLS]);
    floor[ACTIVITY_CALLS] = fmin(floor[ACTIVITY_CALLS], drained[ACTIVITY_CALLS] + by_empty_repeats);

    /* A sleep or an upload that waits for the drawing about doubles. A slighter growth is taken for noise. */
    static const enum activity may_wait[] = {ACTIVITY_ASLEEP, ACTIVITY_UPLOADS};
    for (const enum activity *a = may_wait; a < may_wait + LENGTH(may_wait); a++)
        if (whole[*a] - empty[*a] > floor[*a] / 2)
            floor[*a] = positive(floor[*a] - (whole[*a] - empty[*a]));
    floor[ACTIVITY_UNREACHED] = drained[ACTIVITY_UNREACHED];

    /* A driver with a thread of its own also works on calls and uploads while the program waits. */
    double behind =
        round_trips + positive(waiting(empty) - waiting(usual)) + positive(uploads - usual[ACTIVITY_UPLOADS]);
    double in_waits = fmin(behind, usual[ACTIVITY_WAITS] - floor[ACTIVITY_WAITS]);
    floor[ACTIVITY_WAITS] += in_waits;
    floor[ACTIVITY_SWAP] = fmin(usual[ACTIVITY_SWAP], floor[ACTIVITY_SWAP] + behind - in_waits);

    double saved = 0;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        saved += usual[activity] - floor[activity];
    return fmin(1, positive(saved));
}

/* How much more the first experiment's frames took than the second's, or 0 unless both have run. */
static double excess(const struct readings *measured, enum experiment_id first, enum experiment_id second)
{
    bool have_run = measured->has_run >> first & measured->has_run >> second & 1;
    return have_run ? measured->ratio[first] - measured->ratio[second] : 0;
}

static double repeat_saving(const struct readings *measured, enum experiment_id id)
{
    return excess(measured, EXPERIMENT_REPEAT, id);
}

/* The repeats' time came on top of that of the real draws, so only the difference between them is known. It is the
 * vertices' time, and the rest of what is drained is that of the pixels. */
static void infer_drained(struct readings *readings)
{
    const double *whole = readings->spent[EXPERIMENT_DRAINED];
    double *no_pixels = readings->spent[EXPERIMENT_DRAINED_NO_PIXELS],
           *floor = readings->spent[EXPERIMENT_DRAINED_FLOOR];
    no_pixels[ACTIVITY_DRAINING] = positive(no_pixels[ACTIVITY_DRAINING] - floor[ACTIVITY_DRAINING]);
    floor[ACTIVITY_DRAINING] = 0;
    floor[ACTIVITY_CALLS] =
        positive(whole[ACTIVITY_CALLS] - positive(no_pixels[ACTIVITY_CALLS] - floor[ACTIVITY_CALLS]));
    no_pixels[ACTIVITY_CALLS] = whole[ACTIVITY_CALLS];
}

/* Whether the program waits for a pace, by sleeping or spinning, while the GPU has time to spare. Less drawing would
 * then only make it wait longer. */
static bool keeps_a_pace(const struct readings *measured)
{
    const double *usual = measured->spent[EXPERIMENT_PROFILE];
    double spinning = measured->delayed_cpu_ratio > 0 ? usual[ACTIVITY_OWN] * (1 - measured->delayed_cpu_ratio) : 0;
    return absorbs_delay(measured, EXPERIMENT_DELAY) && fmax(usual[ACTIVITY_ASLEEP], spinning) > MOSTLY * DELAY_SHARE &&
           measured->spent[EXPERIMENT_FLOOR][ACTIVITY_DRAINING] < NEARLY_ALL;
}

void readings_infer(struct readings *readings, double round_trips)
{
    const struct readings measured = *readings;
    const double *drained = measured.spent[EXPERIMENT_FLOOR];
    double *ratio = readings->ratio, *floor = readings->spent[EXPERIMENT_FLOOR];
    double uploads = excess(&measured, EXPERIMENT_DOUBLE_UPLOADS, EXPERIMENT_PROFILE);
    double drawing = infer_floor(floor, &measured, round_trips, uploads);
    if (keeps_a_pace(&measured))
        drawing = 0;

    double blending = excess(&measured, EXPERIMENT_NO_BLEND, EXPERIMENT_NO_PIXELS);
    double discarded = repeat_saving(&measured, EXPERIMENT_NO_PIXELS);
    double written = positive(repeat_saving(&measured, EXPERIMENT_NULL_FS) + blending - discarded);
    double pixels = discarded + written;
    double vertices = excess(&measured, EXPERIMENT_NO_PIXELS, EXPERIMENT_NO_GEOMETRY) + drained[ACTIVITY_VERTICES];

    /* Repeats can make a frame wait for a GPU that had time to spare. Only what it waits for as it is can be saved. */
    double scale = fmin(1, drawing / fmax(LEAST_RATIO, positive(pixels) + positive(vertices)));
    double savings[EXPERIMENT_COUNT] = {
        [EXPERIMENT_NO_PIXELS] = pixels,
        [EXPERIMENT_NO_GEOMETRY] = pixels + vertices,
        [EXPERIMENT_NULL_FS] = repeat_saving(&measured, EXPERIMENT_NULL_FS),
        [EXPERIMENT_TEX2X2] = repeat_saving(&measured, EXPERIMENT_TEX2X2),
        [EXPERIMENT_NO_BLEND] = blending,
        [EXPERIMENT_HALF_VIEWPORT] =
            repeat_saving(&measured, EXPERIMENT_HALF_VIEWPORT) + HALF_VIEWPORT_SAVING * written,
        [EXPERIMENT_NO_FILTER] = repeat_saving(&measured, EXPERIMENT_NO_FILTER),
        [EXPERIMENT_ONE_PRIMITIVE] = repeat_saving(&measured, EXPERIMENT_ONE_PRIMITIVE) + drained[ACTIVITY_VERTICES],
    };
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (attached_experiment(id).probes & PROBE_REPEAT)
            ratio[id] = fmax(LEAST_RATIO, 1 - fmax(-drawing, fmin(drawing, scale * savings[id])));

    /* The drawing that repeats do not account for is clearing and writing pixels. */
    ratio[EXPERIMENT_FLOOR] = ratio[EXPERIMENT_NO_DRAWS] = fmax(LEAST_RATIO, 1 - drawing);
    memcpy(readings->spent[EXPERIMENT_NO_DRAWS], drained, sizeof readings->spent[EXPERIMENT_NO_DRAWS]);
    ratio[EXPERIMENT_DOUBLE_UPLOADS] = fmax(LEAST_RATIO, ratio[EXPERIMENT_FLOOR] + uploads);
    ratio[EXPERIMENT_VSYNC_FLOOR] = ratio[EXPERIMENT_VSYNC];
    infer_drained(readings);
}

static double other_threads_in(const struct measurements *measurements, enum experiment_id id)
{
    return estimate_trimmed_mean(&measurements->series[id].other_threads, 0).value;
}

double infer_other_threads(const struct measurements *measurements)
{
    double drawing =
        other_threads_in(measurements, EXPERIMENT_REPEAT) - other_threads_in(measurements, EXPERIMENT_NO_GEOMETRY);
    return positive(other_threads_in(measurements, EXPERIMENT_FLOOR) - positive(drawing));
}

bool ratio_is_inferred(const struct estimates *estimates, enum experiment_id id)
{
    return estimates->is_attached && (id == EXPERIMENT_DOUBLE_UPLOADS || attached_experiment(id).probes & PROBE_REPEAT);
}

struct interval inferred_ratio(const struct estimates *estimates, enum experiment_id id)
{
    struct readings readings;
    unsigned short seed[3] = {0};
    double ratios[INTERVAL_DRAWS];
    for (int i = 0; i < INTERVAL_DRAWS; i++) {
        readings_take(&readings, estimates, seed);
        ratios[i] = readings.ratio[id];
    }
    readings_take(&readings, estimates, NULL);
    return (struct interval){readings.ratio[id], fmin(readings.ratio[id], percentile_of(ratios, INTERVAL_DRAWS, 0.5)),
                             fmax(readings.ratio[id], percentile_of(ratios, INTERVAL_DRAWS, 99.5))};
}
