/* What the experiments must show for each verdict to stand. judge.c reaches a verdict by adding up and ranking parts;
 * this holds the result against the measurements themselves, so that a case which the ranking gets wrong ends as
 * inconclusive. */
#include <math.h>

#include "analysis/diagnose/judge.h"

/* The most that any experiment which only takes drawing away saves. */
static double drawing_saves(const struct readings *readings)
{
    return fmax(saving(readings, EXPERIMENT_FLOOR),
                fmax(saving(readings, EXPERIMENT_NO_PIXELS), saving(readings, EXPERIMENT_NO_GEOMETRY)));
}

/* Less drawing must help. If it helps little, something must show that the rest of the frame only hides more of it:
 * threads that have time to spare while the GPU has none, or a program that waits the longer the less it draws. */
static bool drawing_can_limit(const struct judgement *judgement, const struct readings *readings, enum cause part)
{
    double saved = fmin(judgement->parts[part], drawing_saves(readings));
    if (saved < NOTICEABLE)
        return false;
    if (saved + judgement->parts[CAUSE_HIDDEN_DRAWING] >= SUBSTANTIAL && !judgement->has_slack)
        return true;
    return judgement->has_slack && (readings->spent[EXPERIMENT_PROFILE][ACTIVITY_ASLEEP] < MOSTLY ||
                                    readings->spent[EXPERIMENT_DRAINED][ACTIVITY_DRAINING] > MOSTLY);
}

/* A cost that is not drawing must remain when the drawing is gone. */
static bool outlasts_drawing(const struct judgement *judgement, const struct readings *readings)
{
    return drawing_saves(readings) < 1 + SUBSTANTIAL - judgement->parts[judgement->first] &&
           drawing_saves(readings) < NEARLY_ALL;
}

/* no-uploads cannot skip what a program writes to a mapping, and says nothing about such uploads. */
static bool uploads_were_cleared(const struct readings *readings, const struct facts *facts)
{
    const double *with = readings->spent[EXPERIMENT_FLOOR], *without = readings->spent[EXPERIMENT_NO_UPLOADS];
    return !facts->is_attached && readings->has_run >> EXPERIMENT_NO_UPLOADS & 1 &&
           without[ACTIVITY_UPLOADS] < MOSTLY * with[ACTIVITY_UPLOADS] &&
           readings->ratio[EXPERIMENT_FLOOR] - readings->ratio[EXPERIMENT_NO_UPLOADS] < NOTICEABLE;
}

bool experiments_support(const struct judgement *judgement, const struct readings *readings, const struct facts *facts)
{
    const double *ratio = readings->ratio;
    switch (judgement->cause) {
    case CAUSE_PIXELS:
        return drawing_can_limit(judgement, readings, CAUSE_PIXELS);
    case CAUSE_TEXTURES:
        return drawing_can_limit(judgement, readings, CAUSE_PIXELS) &&
               fmax(saving(readings, EXPERIMENT_TEX2X2), saving(readings, EXPERIMENT_NO_FILTER)) >= NOTICEABLE;
    case CAUSE_BLENDING:
        return drawing_can_limit(judgement, readings, CAUSE_PIXELS) &&
               saving(readings, EXPERIMENT_NO_BLEND) >= NOTICEABLE;
    case CAUSE_VERTICES:
        return drawing_can_limit(judgement, readings, CAUSE_VERTICES);
    case CAUSE_OWN_CODE:
    case CAUSE_COMPILES:
        return !judgement->has_slack && outlasts_drawing(judgement, readings);
    case CAUSE_UPLOADS:
        return outlasts_drawing(judgement, readings) && !uploads_were_cleared(readings, facts);
    case CAUSE_OTHER_THREAD:
    case CAUSE_ROUND_TRIPS:
        return outlasts_drawing(judgement, readings);
    case CAUSE_CALLS: /* an empty viewport also makes draws cheaper, but then fewer pixels must not */
        return saving(readings, EXPERIMENT_HALF_VIEWPORT) < MOSTLY;
    case CAUSE_TAKING_TURNS:
        return !judgement->has_slack;
    case CAUSE_VSYNC:
        return judgement->is_paced || ratio[EXPERIMENT_VSYNC_FLOOR] > NEARLY_ALL * ratio[EXPERIMENT_VSYNC];
    case CAUSE_OWN_PACE:
        return judgement->has_slack && drawing_saves(readings) < SUBSTANTIAL;
    case CAUSE_IDLE: /* a fixed sleep, which a delay adds to */
        return !judgement->has_slack && drawing_saves(readings) < MOSTLY;
    default: /* the others are inconclusive */
        return true;
    }
}
