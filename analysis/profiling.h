/* Profiles a program from its start to its end, or running processes for a while. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"
#include "profiler/record/recorder.h"

enum { ATTACHED_DURATION_S = 30 };

struct profiling_request {
    struct launch *launch; /* a program to start, or NULL for: */
    pid_t pid;             /* one that runs, or ALL_PROCESSES */
    struct recorder_options options;
    double duration_s; /* 0 for no limit */

    void (*progress)(double spent_s, uint64_t samples, uint64_t lost); /* may be NULL */
};

/* Writes `options.path`, and gives a short report of it. Returns NULL on failure. */
cJSON *profile_program(const struct profiling_request *request, struct error *error);

/* Has the launch start its program with what the recorder needs. */
bool profiling_prepare(struct recorder *recorder, struct launch *launch, struct error *error);
