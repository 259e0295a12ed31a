/* From what the experiments measured to what limits the frame. */
#pragma once

#include "analysis/diagnose/experiments.h"

/* As shares of the frame, or of what they are compared with. */
#define NOTICEABLE 0.1
#define SUBSTANTIAL 0.25
#define MOSTLY 0.5
#define NEARLY_ALL 0.75

enum cause {
    /* The parts of a frame: */
    CAUSE_OWN_CODE,
    CAUSE_COMPILES,
    CAUSE_CALLS,
    CAUSE_VERTICES,
    CAUSE_PIXELS,
    CAUSE_UPLOADS,
    CAUSE_ROUND_TRIPS,
    CAUSE_PRESENTING,
    CAUSE_UNREACHED,
    CAUSE_IDLE,
    CAUSE_HIDDEN_DRAWING, /* the program would fill this time with waiting if it drew less */
    PART_COUNT,

    /* What may be behind one, or behind several: */
    CAUSE_OTHER_THREAD = PART_COUNT,
    CAUSE_TEXTURES,
    CAUSE_BLENDING,
    CAUSE_TAKING_TURNS,
    CAUSE_VSYNC,
    CAUSE_OWN_PACE,
    CAUSE_NO_LEADER,
    CAUSE_CONTRADICTED, /* an experiment speaks against the largest part */
    CAUSE_NOISE,
    CAUSE_COUNT,
};

/* The word that scripts get. */
const char *cause_bound(enum cause cause);
bool cause_is_cpu(enum cause cause);
bool cause_is_pixels(enum cause cause);

/* Whether the frame is limited by a pace and not by work, so that it has headroom. */
bool cause_is_pace(enum cause cause);

struct judgement {
    enum cause cause;
    double parts[PART_COUNT]; /* of the baseline's frame time; none is larger than the experiments showed it to be */
    enum cause first, second; /* the parts that weigh most; work that runs beside the limit has no weight */
    bool has_slack;           /* every drawing thread has time to spare */
    bool is_paced;            /* and drawing less does not help either */

    /* If the cause is a pace: the share of the frame that is to spare, and the part that would limit it next. */
    double headroom;
    enum cause next;
};

/* Its cause is always one that experiments_support. */
struct judgement judge(const struct readings *readings, const struct facts *facts);

/* The invariant of every verdict: the experiments show what they would have to show if it were true. */
bool experiments_support(const struct judgement *judgement, const struct readings *readings, const struct facts *facts);

/* A bit for each experiment that the verdict may depend on, given those so far. */
unsigned experiments_wanted(const struct readings *readings, const struct facts *facts);

/* What an experiment sleeps in each frame, as a share of the baseline's frame time. */
double experiment_delay(enum experiment_id id, const struct readings *readings);

static inline double saving(const struct readings *readings, enum experiment_id id)
{
    return readings->ratio[id] < 1 ? 1 - readings->ratio[id] : 0;
}

/* Whether the frame grows by less than half of the quarter frame that the experiment sleeps. */
static inline bool absorbs_delay(const struct readings *readings, enum experiment_id id)
{
    return readings->ratio[id] < 1 + MOSTLY * DELAY_SHARE;
}
