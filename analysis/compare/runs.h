/* What the files that compare runs share. */
#pragma once

#include "analysis/compare/compare.h"
#include "profiler/question.h"
#include "profiler/report/functions.h"

struct run_side {
    struct study study;
    struct selection selection; /* its frames but the first, or else the whole run */
    struct weights weights;
    double units;   /* frames, or 1 */
    double unit_ms; /* the length of one */
};

/* run_functions.c */

/* Whether any of the programs' own code has the same name. */
bool runs_share_code(const struct run_side sides[2]);

/* Adds `functions`, and `tree` if it is wanted. Returns the milliseconds a unit that have clearly moved. */
double add_function_changes(const struct comparison *comparison, const struct run_side sides[2]);

/* run_frames.c */

/* As logarithms of after over before. A margin is half the width of the 95% interval. */
struct change {
    double log_ratio, margin;
    double drift; /* the margin of the median, which a program's own hitches do not widen */
};

/* Adds `frames`: both distributions. */
struct change add_frame_changes(const struct run_side sides[2], cJSON *answer);
