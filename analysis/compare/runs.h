/* What the files that compare runs share. */
#pragma once

#include "analysis/compare/compare.h"
#include "common/stats/estimate.h"
#include "profiler/question.h"
#include "profiler/report/functions.h"

struct run_side {
    struct study study;
    struct selection selection; /* its frames but the first, or else the whole run */
    struct weights weights;
    sample_list frame_ms; /* of those frames, if the runs are compared by frames */
    double units;         /* frames, or 1 */
    double unit_ms;       /* the length of one */
};

/* run_functions.c */

/* Whether any of the programs' own code has the same name. */
bool runs_share_code(const struct run_side sides[2]);

/* Adds `functions`, and `tree` if it is wanted. Returns the milliseconds a unit that have clearly moved. */
double add_function_changes(const struct comparison *comparison, const struct run_side sides[2]);

/* run_frames.c */

/* Adds `frames`: both distributions. Returns the logarithm of the mean frame time after over that before. */
struct estimate add_frame_changes(const struct run_side sides[2], cJSON *answer);
