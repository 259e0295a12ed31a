#include "analysis/diagnose/judge.h"

#include <math.h>

#include "analysis/diagnose/inference.h"

/* As shares of the frame, or of what they are compared with. */
#define NOTICEABLE 0.1
#define SUBSTANTIAL 0.25
#define MOSTLY 0.5
#define NEARLY_ALL 0.75

/* A verdict needs a part this large, and this many times the next. */
#define LEAST_LEADER 0.2
#define LEAST_LEAD 1.2

/* Displays are faster than this, so a frame that is slower has missed one. */
#define SLOWEST_REFRESH_NS 30e6

bool cause_is_cpu(enum cause cause)
{
    return cause == CAUSE_OWN_CODE || cause == CAUSE_COMPILES || cause == CAUSE_BLOCKED || cause == CAUSE_OTHER_THREAD;
}

const char *cause_bound(enum cause cause)
{
    static const char *const bounds[CAUSE_COUNT] = {
        [CAUSE_CALLS] = "draw-calls", [CAUSE_VERTICES] = "vertex",   [CAUSE_PIXELS] = "fragment",
        [CAUSE_TEXTURES] = "texture", [CAUSE_BLENDING] = "blend",    [CAUSE_UPLOADS] = "upload",
        [CAUSE_ROUND_TRIPS] = "sync", [CAUSE_TAKING_TURNS] = "sync", [CAUSE_VSYNC] = "vsync",
    };
    return cause_is_cpu(cause) ? "cpu" : bounds[cause] ?: "inconclusive";
}

static double saving(const struct readings *readings, enum experiment_id id)
{
    return fmax(0, 1 - readings->ratio[id]);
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

/* What they leave, by where the drawing thread spends it. Only time that the baseline spends too counts: overrides
 * cost something, and a program may fill the time that they free. */
static void split_floor(const struct readings *readings, const struct facts *facts, double *parts)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE], *floor = readings->spent[EXPERIMENT_FLOOR],
                 *undrawn = readings->spent[EXPERIMENT_NO_DRAWS];
    parts[CAUSE_OWN_CODE] = facts->is_replay ? 0 : fmin(outside_gl(usual), outside_gl(floor));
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

static void enlarge_drawing(double *parts, double more)
{
    double factor = 1 + more / (parts[CAUSE_PIXELS] + parts[CAUSE_VERTICES]);
    parts[CAUSE_PIXELS] *= factor;
    parts[CAUSE_VERTICES] *= factor;
}

/* Taking the GPU's work away saves only until the next limit: the CPU's work beside it, or the program's own pace. */
static void reveal_hidden_drawing(const struct readings *readings, bool has_slack, double *parts)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE], *floor = readings->spent[EXPERIMENT_FLOOR];
    if (parts[CAUSE_PIXELS] + parts[CAUSE_VERTICES] < NOTICEABLE)
        return;
    if (!has_slack) {
        enlarge_drawing(parts, fmax(0, outside_gl(floor) - outside_gl(usual)));
        return;
    }
    /* Some drivers shade vertices inside the draw call, on the very thread that has time to spare. */
    double beside = parts[CAUSE_PIXELS] < NOTICEABLE
                        ? 0
                        : take_from(&parts[CAUSE_VERTICES], usual[ACTIVITY_CALLS] - floor[ACTIVITY_CALLS]);
    for (enum cause part = 0; part < PART_COUNT; part++)
        if (part != CAUSE_PIXELS && part != CAUSE_VERTICES && part != CAUSE_UNREACHED)
            beside += take_from(&parts[part], INFINITY);
    enlarge_drawing(parts, beside);
}

static bool waits_for_display(const struct readings *readings, const struct facts *facts)
{
    double paced = readings->ratio[EXPERIMENT_VSYNC], saved = 1 - 1 / paced;
    return saved >= NOTICEABLE && readings->ratio[EXPERIMENT_VSYNC_FLOOR] > NEARLY_ALL * paced &&
           (saved >= MOSTLY || paced * facts->frame_ns < SLOWEST_REFRESH_NS);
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
    if (saving(readings, EXPERIMENT_TEX2X2) > MOSTLY * pixels)
        return CAUSE_TEXTURES;
    /* Without blending, a driver can also skip costly shading that is covered later. */
    double shading = readings->null_fs_missed ? pixels : saving(readings, EXPERIMENT_NULL_FS);
    double blending = saving(readings, EXPERIMENT_NO_BLEND);
    return shading < NEARLY_ALL * pixels && blending > fmax(shading, SUBSTANTIAL * pixels) ? CAUSE_BLENDING
                                                                                           : CAUSE_PIXELS;
}

static enum cause refine_own_code(const struct readings *readings, bool has_slack)
{
    const double *usual = readings->spent[EXPERIMENT_PROFILE];
    bool sleeps = usual[ACTIVITY_ASLEEP] > usual[ACTIVITY_OWN];
    if (sleeps && readings->other_threads > (has_slack ? NEARLY_ALL : MOSTLY * usual[ACTIVITY_ASLEEP]))
        return CAUSE_OTHER_THREAD;
    return has_slack ? CAUSE_OWN_PACE : sleeps ? CAUSE_BLOCKED : CAUSE_OWN_CODE;
}

static enum cause choose_cause(const struct readings *readings, const struct facts *facts,
                               const struct judgement *judgement)
{
    const double *parts = judgement->parts;
    bool is_paced = judgement->is_paced;
    if (waits_for_display(readings, facts) || (is_paced && facts->has_window && judgement->first == CAUSE_PRESENTING))
        return CAUSE_VSYNC;
    if (is_paced && !facts->is_replay && outside_gl(readings->spent[EXPERIMENT_NO_DRAWS]) > NEARLY_ALL)
        return refine_own_code(readings, true);
    if (takes_turns(readings, facts, judgement))
        return CAUSE_TAKING_TURNS;
    if (parts[judgement->first] < fmax(LEAST_LEADER, LEAST_LEAD * parts[judgement->second]))
        return CAUSE_NO_LEADER;
    if (judgement->first == CAUSE_PIXELS)
        return refine_pixels(readings, parts[CAUSE_PIXELS]);
    return judgement->first == CAUSE_OWN_CODE ? refine_own_code(readings, is_paced) : judgement->first;
}

static enum cause largest_part(const double *parts, enum cause except)
{
    enum cause largest = except == 0;
    for (enum cause part = 0; part < PART_COUNT; part++)
        if (part != except && parts[part] > parts[largest])
            largest = part;
    return largest;
}

struct judgement judge(const struct readings *readings, const struct facts *facts)
{
    struct judgement judgement = {.has_slack = readings->ratio[EXPERIMENT_DELAY] < 1 + MOSTLY * DELAY_SHARE};
    split_drawing(readings, judgement.parts);
    split_floor(readings, facts, judgement.parts);
    judgement.is_paced = judgement.has_slack && saving(readings, EXPERIMENT_FLOOR) < NOTICEABLE;
    if (!judgement.is_paced)
        reveal_hidden_drawing(readings, judgement.has_slack, judgement.parts);
    judgement.first = largest_part(judgement.parts, PART_COUNT);
    judgement.second = largest_part(judgement.parts, judgement.first);
    judgement.cause = choose_cause(readings, facts, &judgement);
    return judgement;
}

unsigned experiments_wanted(const struct readings *readings, const struct facts *facts)
{
    const double *floor = readings->spent[EXPERIMENT_FLOOR];
    double pixels = saving(readings, EXPERIMENT_NO_PIXELS);
    unsigned wanted = 1u << EXPERIMENT_NO_PIXELS | 1u << EXPERIMENT_NO_GEOMETRY | 1u << EXPERIMENT_FLOOR |
                      1u << EXPERIMENT_PROFILE | 1u << EXPERIMENT_DELAY | 1u << EXPERIMENT_NOTHING;
    if (facts->has_window)
        wanted |= 1u << EXPERIMENT_VSYNC;
    if (readings->ratio[EXPERIMENT_VSYNC] > 1 + NOTICEABLE / 2)
        wanted |= 1u << EXPERIMENT_VSYNC_FLOOR;
    if (readings->ratio[EXPERIMENT_FLOOR] > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_NO_DRAWS;
    if (pixels > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_NULL_FS | 1u << EXPERIMENT_TEX2X2 | 1u << EXPERIMENT_NO_BLEND |
                  1u << EXPERIMENT_HALF_VIEWPORT;
    if (saving(readings, EXPERIMENT_TEX2X2) > SUBSTANTIAL)
        wanted |= 1u << EXPERIMENT_NO_FILTER;
    if (setup_share(readings) > NOTICEABLE)
        wanted |= 1u << EXPERIMENT_ONE_PRIMITIVE;
    if (facts->upload_bytes > 0 && floor[ACTIVITY_UPLOADS] + floor[ACTIVITY_WAITS] + floor[ACTIVITY_SWAP] > NOTICEABLE)
        wanted |= 1u << (facts->is_attached ? EXPERIMENT_DOUBLE_UPLOADS : EXPERIMENT_NO_UPLOADS);
    return facts->is_attached ? attached_experiments_needed(wanted, readings, facts) : wanted;
}
