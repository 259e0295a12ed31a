/* Names what limits a program's frames, by experiment. docs/diagnosing.md has the method. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"
#include "common/options/options.h"

enum { DIAGNOSIS_DEFAULT_LIMIT_S = 30, DIAGNOSIS_LEAST_LIMIT_S = 2, DIAGNOSIS_LONGEST_S = 86400 };

struct diagnosis_request {
    struct launch *launch; /* a program to start and end, or NULL for: */
    pid_t pid;             /* one that runs, and is left as it was */
    double timeout_s;      /* for that one's first answer */
    double after_s, limit_s;

    void (*progress)(double spent_s, double limit_s, void *user); /* may be NULL */
    void *user;

    bool is_replay; /* diagnose_capture sets it */
};

/* Sets `limit_s` from the option `seconds`, or to the default. */
bool diagnosis_parse_limit(const struct options *options, struct diagnosis_request *request, struct error *error);

/* Returns NULL on failure. An inconclusive verdict is none. */
cJSON *diagnose(const struct diagnosis_request *request, struct error *error);

/* Diagnoses a replay of the capture's frames, over and over. The request's `launch` is not used. */
cJSON *diagnose_capture(const char *path, bool ignore_needs, struct diagnosis_request request, struct error *error);
