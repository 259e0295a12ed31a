/* The sections of a report. */
#pragma once

#include "profiler/report/functions.h"

/* usage.c: adds `threads` and `machine`, and `saturated` if one thread is always busy while cores are idle. */
void add_usage(const struct selection *selection, cJSON *answer);

/* Adds `thread`, its name, and `tid`, `pid` and `process`. */
void describe_thread(const struct profile *profile, uint32_t thread, cJSON *item);

/* slow_frames.c: adds `slowest`. */
bool add_slowest_frames(const struct selection *selection, size_t most, cJSON *answer, struct error *error);
