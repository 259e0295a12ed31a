/* What the files that compare runs share. */
#pragma once

#include "analysis/compare/compare.h"
#include "common/stats/estimate.h"
#include "profiler/question.h"
#include "profiler/report/functions.h"

struct run_side {
    struct open_profile opened;
    struct selection selection; /* its frames but the first, or else the whole run */
    struct weights weights;
    sample_list frame_ms; /* of those frames, if the runs are compared by frames */
    double units;         /* frames, or 1 */
    double unit_ms;       /* the length of one */
};

/* run_functions.c */

/* Whether any of the programs' own code has the same name. */
bool runs_share_code(const struct run_side sides[2]);

/* Times are for one frame, or for the run if it is not compared by frames. */
struct function_change {
    const char *name; /* NULL if no function changed in that direction by more than noise */
    double ms;
};

struct function_changes {
    double moved_ms; /* the sum of the changes that are more than noise */
    struct function_change most_slowed, most_sped_up;
};

/* Adds `functions`, and `tree` if it is wanted. */
struct function_changes add_function_changes(const struct comparison *comparison, const struct run_side sides[2]);

/* run_frames.c */

/* Adds `frames`: both distributions. Returns the logarithm of the mean frame time after over that before. */
struct estimate add_frame_changes(const struct run_side sides[2], cJSON *answer);
