/* What diagnose_question works from. It names what limits a program's frames, by experiment. docs/diagnosing.md has the
 * method. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"
#include "common/options/options.h"

/* clang-format off */
#define SECONDS_OPTION {"seconds", 0, "N", "diagnose for at most this long (the default: 30)"}
/* clang-format on */

struct diagnosis_request {
    struct launch *launch; /* a program to start and end, or NULL for: */
    pid_t pid;             /* one that runs, and is left as it was */
    double timeout_s;      /* for that one's first answer */
    double after_s, limit_s;

    void (*progress)(double spent_s, double limit_s); /* may be NULL */
    bool is_replay;                                   /* the program is glspy, replaying a capture */
};

/* Sets `limit_s` and `after_s` from --seconds and --after. A command that diagnoses last checks them first with this.
 */
bool diagnosis_parse_times(const struct options *options, struct diagnosis_request *request, struct error *error);
