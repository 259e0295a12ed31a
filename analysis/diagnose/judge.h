/* From what the experiments measured to what limits the frame. */
#pragma once

#include "analysis/diagnose/experiments.h"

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
    PART_COUNT,

    /* What may be behind one, or behind several: */
    CAUSE_BLOCKED = PART_COUNT,
    CAUSE_OTHER_THREAD,
    CAUSE_TEXTURES,
    CAUSE_BLENDING,
    CAUSE_TAKING_TURNS,
    CAUSE_VSYNC,
    CAUSE_OWN_PACE,
    CAUSE_NO_LEADER,
    CAUSE_NOISE,
    CAUSE_COUNT,
};

/* The word that scripts get. */
const char *cause_bound(enum cause cause);
bool cause_is_cpu(enum cause cause);

struct judgement {
    enum cause cause;
    enum cause first, second; /* the largest parts */
    double parts[PART_COUNT]; /* of the baseline's frame time */
    bool has_slack;           /* the drawing thread has time to spare */
    bool is_paced;            /* and drawing less does not help either */
};

struct judgement judge(const struct readings *readings, const struct facts *facts);

/* A bit for each experiment that the verdict may depend on, given those so far. */
unsigned experiments_wanted(const struct readings *readings, const struct facts *facts);
