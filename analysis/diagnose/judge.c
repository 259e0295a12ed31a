#include "analysis/diagnose/judge.h"

#include <math.h>

#include "analysis/diagnose/inference.h"

/* A verdict needs a part this large, and this many times the next. */
#define LEAST_LEADER 0.2
#define LEAST_LEAD 1.2

/* Displays are faster than this, so a frame that is slower has missed one. */
#define SLOWEST_REFRESH_NS 30e6

/* With vsync, EXPERIMENT_VSYNC_DELAY makes the work take this many times as long as a frame did. A program that kept
 * up with the display then takes twice as long, or just this long if it queues frames. One that needed two or three
 * refreshes takes one more, and so falls between the two limits. */
#define JUST_TOO_LATE 1.2
#define ONE_MORE_REFRESH_FROM 1.28
#define ONE_MORE_REFRESH_TO 1.75

bool cause_is_cpu(enum cause cause)
{
    return cause == CAUSE_OWN_CODE || cause == CAUSE_COMPILES || cause == CAUSE_OTHER_THREAD;
}

bool cause_is_pixels(enum cause cause)
{
    return cause == CAUSE_PIXELS || cause == CAUSE_TEXTURES || cause == CAUSE_BLENDING;
}

bool cause_is_pace(enum cause cause)
{
    return cause == CAUSE_VSYNC || cause == CAUSE_OWN_PACE || cause == CAUSE_IDLE;
}

const char *cause_bound(enum cause cause)
{
    static const char *const bounds[CAUSE_COUNT] = {
        [CAUSE_CALLS] = "draw-calls", [CAUSE_VERTICES] = "vertex",   [CAUSE_PIXELS] = "fragment",
        [CAUSE_TEXTURES] = "texture", [CAUSE_BLENDING] = "blend",    [CAUSE_UPLOADS] = "upload",
        [CAUSE_ROUND_TRIPS] = "sync", [CAUSE_TAKING_TURNS] = "sync", [CAUSE_VSYNC] = "vsync",
        [CAUSE_OWN_PACE] = "paced",   [CAUSE_IDLE] = "paced",
    };
    return cause_is_cpu(cause) ? "cpu" : bounds[cause] ?: "inconclusive";
}

/* On a busy machine, a sleep can take the place of time in which the thread would have been preempted. So a delay that
 * is absorbed shows slack only in a thread that waits or spins. One that spins uses less CPU time with a delay, and
 * absorbs a long delay too. */
static bool is_always_working(const struct readings *readings, const struct facts *facts)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE], *floor = readings->spent[EXPERIMENT_FLOOR];
    double work =
        usual[ACTIVITY_OWN] * readings->delayed_cpu_ratio + usual[ACTIVITY_COMPILES] +
        fmin(usual[ACTIVITY_CALLS] + usual[ACTIVITY_UPLOADS], floor[ACTIVITY_CALLS] + floor[ACTIVITY_UPLOADS]);
    bool absorbs_long_delay =
        readings->has_run >> EXPERIMENT_LONG_DELAY & 1 && readings->ratio[EXPERIMENT_LONG_DELAY] < 1 + SUBSTANTIAL;
    return facts->gl_threads < 2 && work > 1 - MOSTLY * DELAY_SHARE && !absorbs_long_delay;
}

static bool has_slack(const struct readings *readings, const struct facts *facts)
{
    /* Waiting for the refresh after one that was missed is not time to spare. */
    bool misses_flips = facts->flips_pages && facts->frame_ns >= SLOWEST_REFRESH_NS &&
                        readings->spent[EXPERIMENT_PROFILE][ACTIVITY_ASLEEP] < MOSTLY;
    /* The merged profile has a thread asleep only while no other is at work. */
    bool others_have_slack = facts->gl_threads < 2 || absorbs_delay(readings, EXPERIMENT_OTHERS_DELAY) ||
                             readings->spent[EXPERIMENT_PROFILE][ACTIVITY_ASLEEP] > SUBSTANTIAL;
    return !misses_flips && !is_always_working(readings, facts) && absorbs_delay(readings, EXPERIMENT_DELAY) &&
           others_have_slack;
}

static bool is_paced(const struct readings *readings, const struct facts *facts)
{
    return has_slack(readings, facts) && saving(readings, EXPERIMENT_FLOOR) < NOTICEABLE;
}

static double outside_gl(const double *spent)
{
    return spent[ACTIVITY_OWN] + spent[ACTIVITY_ASLEEP];
}

static double take_from(double *amount, double wanted)
{
    double taken = fmin(*amount, fmax(0, wanted));
    *amount -= taken;
    return taken;
}

/* An empty viewport also spares the driver its setting up of primitives and of draws. If neither fewer pixels nor
 * cheaper ones save much, that was the cost. */
static double setup_share(const struct readings *readings)
{
    double pixels = saving(readings, EXPERIMENT_NO_PIXELS);
    double shown = fmax(saving(readings, EXPERIMENT_HALF_VIEWPORT) / 0.75,
                        fmax(saving(readings, EXPERIMENT_NULL_FS), saving(readings, EXPERIMENT_NO_BLEND)));
    return shown < MOSTLY * pixels ? pixels - shown : 0;
}

/* What the overrides take away, step by step. */
static void split_drawing(const struct readings *readings, double *parts)
{
    double left = 1, setup = setup_share(readings);
    parts[CAUSE_PIXELS] = take_from(&left, left - readings->ratio[EXPERIMENT_NO_PIXELS]) - setup;
    parts[CAUSE_VERTICES] = take_from(&left, left - readings->ratio[EXPERIMENT_NO_GEOMETRY]);
    parts[CAUSE_PIXELS] += take_from(&left, left - readings->ratio[EXPERIMENT_FLOOR]);
    parts[CAUSE_VERTICES] += take_from(&setup, saving(readings, EXPERIMENT_ONE_PRIMITIVE) - parts[CAUSE_VERTICES]);
    parts[CAUSE_CALLS] = setup;
}

static double uploads_by_experiment(const struct readings *readings, const struct facts *facts)
{
    const double *ratio = readings->ratio;
    if (!(experiments_wanted(readings, facts) & (1u << EXPERIMENT_NO_UPLOADS | 1u << EXPERIMENT_DOUBLE_UPLOADS)))
        return 0;
    return facts->is_attached ? ratio[EXPERIMENT_DOUBLE_UPLOADS] - ratio[EXPERIMENT_FLOOR]
                              : ratio[EXPERIMENT_FLOOR] - ratio[EXPERIMENT_NO_UPLOADS];
}

/* What they leave, by where the drawing threads spend it. Only time that the baseline spends too counts: overrides
 * cost something, and a program may fill the time that they free. */
static void split_floor(const struct readings *readings, const struct facts *facts, double *parts)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE], *floor = readings->spent[EXPERIMENT_FLOOR],
                 *undrawn = readings->spent[EXPERIMENT_NO_DRAWS];
    double outside = facts->is_replay ? 0 : fmin(outside_gl(usual), outside_gl(floor));
    parts[CAUSE_OWN_CODE] = take_from(&outside, usual[ACTIVITY_OWN]);
    parts[CAUSE_IDLE] = outside;
    parts[CAUSE_COMPILES] = fmin(usual[ACTIVITY_COMPILES], floor[ACTIVITY_COMPILES]);
    parts[CAUSE_CALLS] += fmin(usual[ACTIVITY_CALLS], floor[ACTIVITY_CALLS]);
    parts[CAUSE_UPLOADS] = fmin(usual[ACTIVITY_UPLOADS], floor[ACTIVITY_UPLOADS]);
    parts[CAUSE_UNREACHED] = floor[ACTIVITY_UNREACHED];

    /* A driver with a thread of its own finishes uploads and draws while the program waits. */
    double waits = fmin(usual[ACTIVITY_WAITS], floor[ACTIVITY_WAITS]);
    double swap = fmin(usual[ACTIVITY_SWAP], floor[ACTIVITY_SWAP]), uploads = uploads_by_experiment(readings, facts);
    parts[CAUSE_UPLOADS] += take_from(&waits, uploads - parts[CAUSE_UPLOADS]);
    parts[CAUSE_UPLOADS] += take_from(&swap, uploads - parts[CAUSE_UPLOADS]);
    parts[CAUSE_ROUND_TRIPS] =
        take_from(&waits, fmax(undrawn[ACTIVITY_WAITS], facts->waits * facts->round_trip_ns / facts->frame_ns));
    parts[CAUSE_PRESENTING] = take_from(&swap, undrawn[ACTIVITY_SWAP]);
    parts[CAUSE_CALLS] += waits + swap;
}

/* Each wait for the GPU takes a round trip, even with nothing to draw. */
static double gpu_busy(const struct readings *readings)
{
    return fmax(0, readings->spent[EXPERIMENT_DRAINED][ACTIVITY_DRAINING] -
                       readings->spent[EXPERIMENT_DRAINED_FLOOR][ACTIVITY_DRAINING]);
}

/* Some drivers draw inside the calls, so those count too. */
static double drained_work(const struct readings *readings, enum experiment_id id)
{
    return readings->spent[id][ACTIVITY_DRAINING] + readings->spent[id][ACTIVITY_CALLS];
}

/* Taking the GPU's work away saves only until the next limit: the CPU's work beside it, or the program's own pace.
 * The drawing then weighs more than its saving. Returns how much more, and takes that from the other weights. */
static double weigh_hidden_drawing(const struct readings *readings, struct judgement *judgement, double *weights)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE], *floor = readings->spent[EXPERIMENT_FLOOR];
    /* A program that is too slow for its pace does not sleep. In one that does, more sleep proves nothing. */
    if (!judgement->has_slack && judgement->parts[CAUSE_IDLE] < MOSTLY * DELAY_SHARE)
        judgement->parts[CAUSE_HIDDEN_DRAWING] = fmax(0, outside_gl(floor) - outside_gl(usual));
    if (!judgement->has_slack)
        return judgement->parts[CAUSE_HIDDEN_DRAWING];
    /* Some drivers shade vertices inside the draw call, on the very thread that has time to spare. */
    double beside = weights[CAUSE_PIXELS] < NOTICEABLE
                        ? 0
                        : take_from(&weights[CAUSE_VERTICES], usual[ACTIVITY_CALLS] - floor[ACTIVITY_CALLS]);
    for (enum cause part = 0; part < PART_COUNT; part++)
        if (part != CAUSE_PIXELS && part != CAUSE_VERTICES && part != CAUSE_UNREACHED &&
            (part != CAUSE_IDLE || gpu_busy(readings) > NEARLY_ALL))
            beside += take_from(&weights[part], INFINITY);
    return beside;
}

static enum cause largest_part(const double *parts, enum cause except)
{
    enum cause largest = except == 0;
    for (enum cause part = 0; part < CAUSE_HIDDEN_DRAWING; part++)
        if (part != except && parts[part] > parts[largest])
            largest = part;
    return largest;
}

/* Sets `first` and `second`, and returns whether the first stands out. */
static bool rank_parts(const struct readings *readings, struct judgement *judgement)
{
    double weights[PART_COUNT];
    memcpy(weights, judgement->parts, sizeof weights);
    if (!judgement->is_paced && weights[CAUSE_PIXELS] + weights[CAUSE_VERTICES] >= NOTICEABLE) {
        double hidden = weigh_hidden_drawing(readings, judgement, weights);
        double factor = 1 + hidden / (weights[CAUSE_PIXELS] + weights[CAUSE_VERTICES]);
        weights[CAUSE_PIXELS] *= factor;
        weights[CAUSE_VERTICES] *= factor;
    }
    judgement->first = largest_part(weights, PART_COUNT);
    judgement->second = largest_part(weights, judgement->first);
    judgement->next = largest_part(weights, CAUSE_IDLE);
    return weights[judgement->first] >= fmax(LEAST_LEADER, LEAST_LEAD * weights[judgement->second]);
}

/* The program's own frame time, as a multiple of the baseline's. */
static double frame_ratio(const struct readings *readings)
{
    return fmax(1, readings->ratio[EXPERIMENT_VSYNC]);
}

/* A frame whose work is only longer than one refresh also waits for the display, but the work is to blame. It then
 * takes over half of the frame. */
static bool may_miss_refreshes(const struct readings *readings, const struct facts *facts)
{
    double saved = 1 - 1 / readings->ratio[EXPERIMENT_VSYNC];
    return saved >= NOTICEABLE && saved < MOSTLY && facts->swap_interval < 2;
}

static bool waits_for_display(const struct readings *readings, const struct facts *facts)
{
    double paced = readings->ratio[EXPERIMENT_VSYNC], late = readings->ratio[EXPERIMENT_VSYNC_DELAY] / paced;
    bool misses = may_miss_refreshes(readings, facts) && (paced * facts->frame_ns >= SLOWEST_REFRESH_NS ||
                                                          (late > ONE_MORE_REFRESH_FROM && late < ONE_MORE_REFRESH_TO));
    return 1 - 1 / paced >= NOTICEABLE && readings->ratio[EXPERIMENT_VSYNC_FLOOR] > NEARLY_ALL * paced && !misses;
}

/* Both sides have much to do, and neither works while the other does. */
static bool takes_turns(const struct readings *readings, const struct facts *facts, const struct judgement *judgement)
{
    const double *parts = judgement->parts;
    double waits = readings->spent[EXPERIMENT_PROFILE][ACTIVITY_WAITS], own = parts[CAUSE_OWN_CODE];
    double most = facts->mid_frame_waits >= 1 ? 3 : 1.5;
    return !judgement->has_slack && fmin(waits, own) >= SUBSTANTIAL && fmax(waits, own) < most * fmin(waits, own);
}

static enum cause refine_pixels(const struct readings *readings, double pixels)
{
    if (fmax(saving(readings, EXPERIMENT_TEX2X2), saving(readings, EXPERIMENT_NO_FILTER)) > MOSTLY * pixels)
        return CAUSE_TEXTURES;
    /* Without blending, a driver can also skip costly shading that is covered later. */
    double shading = readings->null_fs_missed ? pixels : saving(readings, EXPERIMENT_NULL_FS);
    double blending = saving(readings, EXPERIMENT_NO_BLEND);
    return shading < NEARLY_ALL * pixels && blending > fmax(shading, SUBSTANTIAL * pixels) ? CAUSE_BLENDING
                                                                                           : CAUSE_PIXELS;
}

/* For drawing threads that spend much of the frame waiting outside GL, asleep or spinning. */
static enum cause refine_waiting(const struct readings *readings, const struct judgement *judgement)
{
    double idle = judgement->parts[CAUSE_IDLE];
    if (readings->other_threads > (judgement->has_slack ? NEARLY_ALL : MOSTLY * idle))
        return CAUSE_OTHER_THREAD;
    return judgement->is_paced ? CAUSE_OWN_PACE : idle > MOSTLY ? CAUSE_IDLE : CAUSE_NO_LEADER;
}

static enum cause choose_cause(const struct readings *readings, const struct facts *facts,
                               const struct judgement *judgement, bool has_leader)
{
    const double *parts = judgement->parts;
    if (waits_for_display(readings, facts) ||
        (judgement->is_paced && facts->has_window && judgement->first == CAUSE_PRESENTING))
        return CAUSE_VSYNC;
    if (judgement->is_paced && !facts->is_replay &&
        (parts[CAUSE_IDLE] > MOSTLY * DELAY_SHARE || outside_gl(readings->spent[EXPERIMENT_NO_DRAWS]) > NEARLY_ALL ||
         judgement->first == CAUSE_OWN_CODE))
        return refine_waiting(readings, judgement);
    if (takes_turns(readings, facts, judgement))
        return CAUSE_TAKING_TURNS;
    if (!has_leader)
        return CAUSE_NO_LEADER;
    if (judgement->first == CAUSE_PIXELS)
        return refine_pixels(readings, parts[CAUSE_PIXELS]);
    return judgement->first == CAUSE_IDLE ? refine_waiting(readings, judgement) : judgement->first;
}

/* A frame limiter that spins looks like the program's own work, until a delay takes its place. */
static void count_spinning_as_idle(const struct readings *readings, double *parts)
{
    double absorbed = 1 + DELAY_SHARE - fmax(1, readings->ratio[EXPERIMENT_DELAY]);
    if (readings->has_run >> EXPERIMENT_LONG_DELAY & 1)
        absorbed = fmax(absorbed, 2 - readings->ratio[EXPERIMENT_LONG_DELAY]);
    parts[CAUSE_IDLE] += take_from(&parts[CAUSE_OWN_CODE], absorbed - parts[CAUSE_IDLE]);
}

/* Less drawing saves nothing in a paced frame, so its parts are timed instead. Returns the share that is to spare. */
static double split_paced_frame(const struct readings *readings, struct judgement *judgement)
{
    double *parts = judgement->parts, gpu = gpu_busy(readings);
    double floor = drained_work(readings, EXPERIMENT_DRAINED_FLOOR);
    parts[CAUSE_PIXELS] = fmax(0, drained_work(readings, EXPERIMENT_DRAINED) - floor);
    parts[CAUSE_VERTICES] =
        take_from(&parts[CAUSE_PIXELS], drained_work(readings, EXPERIMENT_DRAINED_NO_PIXELS) - floor);
    parts[CAUSE_HIDDEN_DRAWING] = 0;
    if (judgement->is_paced)
        count_spinning_as_idle(readings, parts);
    if (judgement->cause == CAUSE_VSYNC && judgement->first == CAUSE_PRESENTING)
        parts[CAUSE_IDLE] += take_from(&parts[CAUSE_PRESENTING], INFINITY);
    parts[CAUSE_IDLE] = fmax(0, fmin(parts[CAUSE_IDLE], 1 - gpu));
    judgement->next = largest_part(parts, CAUSE_IDLE);
    return parts[CAUSE_IDLE];
}

/* The parts come from different experiments, so noise can make them add up to more than the frame. */
static void fit_into_frame(double *parts)
{
    double sum = 0;
    for (enum cause part = 0; part < PART_COUNT; part++)
        sum += parts[part];
    for (enum cause part = 0; sum > 1 && part < PART_COUNT; part++)
        parts[part] /= sum;
}

struct judgement judge(const struct readings *readings, const struct facts *facts)
{
    struct judgement judgement = {.has_slack = has_slack(readings, facts), .is_paced = is_paced(readings, facts)};
    split_drawing(readings, judgement.parts);
    split_floor(readings, facts, judgement.parts);
    bool has_leader = rank_parts(readings, &judgement);
    judgement.cause = choose_cause(readings, facts, &judgement, has_leader);
    fit_into_frame(judgement.parts);
    if (!experiments_support(&judgement, readings, facts))
        judgement.cause = CAUSE_CONTRADICTED;
    if (cause_is_pace(judgement.cause)) {
        bool is_baseline_paced = judgement.is_paced || judgement.cause == CAUSE_IDLE;
        double spare = is_baseline_paced ? split_paced_frame(readings, &judgement) : 0;
        judgement.headroom = 1 - (1 - spare) / (judgement.cause == CAUSE_VSYNC ? frame_ratio(readings) : 1);
    }
    return judgement;
}

double experiment_delay(enum experiment_id id, const struct readings *readings)
{
    /* The work that a delay postpones is the whole frame's, unless the GPU does its part beside the thread. */
    double work =
        absorbs_delay(readings, EXPERIMENT_DELAY) ? 1 - readings->spent[EXPERIMENT_PROFILE][ACTIVITY_SWAP] : 1;
    if (id == EXPERIMENT_VSYNC_DELAY)
        return JUST_TOO_LATE * frame_ratio(readings) - work;
    return id == EXPERIMENT_LONG_DELAY ? 1 : id == EXPERIMENT_DELAY || id == EXPERIMENT_OTHERS_DELAY ? DELAY_SHARE : 0;
}

/* The experiments that tell a pace from work, and that measure what a paced frame has to spare. */
static unsigned pace_experiments_wanted(const struct readings *readings, const struct facts *facts)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE];
    unsigned wanted = 1u << EXPERIMENT_DELAY;
    if (facts->gl_threads > 1)
        wanted |= 1u << EXPERIMENT_OTHERS_DELAY;
    if (facts->has_window)
        wanted |= 1u << EXPERIMENT_VSYNC;
    if (readings->ratio[EXPERIMENT_VSYNC] > 1 + NOTICEABLE / 2)
        wanted |= 1u << EXPERIMENT_VSYNC_FLOOR;
    if (may_miss_refreshes(readings, facts) && frame_ratio(readings) * facts->frame_ns < SLOWEST_REFRESH_NS)
        wanted |= 1u << EXPERIMENT_VSYNC_DELAY;
    if (is_paced(readings, facts) || usual[ACTIVITY_ASLEEP] > SUBSTANTIAL)
        wanted |= 1u << EXPERIMENT_DRAINED | 1u << EXPERIMENT_DRAINED_NO_PIXELS | 1u << EXPERIMENT_DRAINED_FLOOR;
    if (is_paced(readings, facts) && facts->gl_threads < 2 && usual[ACTIVITY_OWN] > SUBSTANTIAL)
        wanted |= 1u << EXPERIMENT_LONG_DELAY;
    return wanted;
}

unsigned experiments_wanted(const struct readings *readings, const struct facts *facts)
{
    const double *floor = readings->spent[EXPERIMENT_FLOOR];
    double pixels = saving(readings, EXPERIMENT_NO_PIXELS);
    unsigned wanted = 1u << EXPERIMENT_NO_PIXELS | 1u << EXPERIMENT_NO_GEOMETRY | 1u << EXPERIMENT_FLOOR |
                      1u << EXPERIMENT_PROFILE | 1u << EXPERIMENT_NOTHING | pace_experiments_wanted(readings, facts);
    if (readings->ratio[EXPERIMENT_FLOOR] > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_NO_DRAWS;
    if (pixels > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_NULL_FS | 1u << EXPERIMENT_TEX2X2 | 1u << EXPERIMENT_NO_BLEND |
                  1u << EXPERIMENT_HALF_VIEWPORT;
    if (fmax(saving(readings, EXPERIMENT_TEX2X2), saving(readings, EXPERIMENT_NULL_FS)) > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_NO_FILTER;
    if (setup_share(readings) > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_ONE_PRIMITIVE;
    if (facts->upload_bytes > 0 && floor[ACTIVITY_UPLOADS] + floor[ACTIVITY_WAITS] + floor[ACTIVITY_SWAP] > NOTICEABLE)
        wanted |= 1u << (facts->is_attached ? EXPERIMENT_DOUBLE_UPLOADS : EXPERIMENT_NO_UPLOADS);
    return facts->is_attached ? attached_experiments_needed(wanted, readings, facts) : wanted;
}
