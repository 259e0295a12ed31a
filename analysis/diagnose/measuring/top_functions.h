/* For a `cpu` verdict: a short profile of the program. */
#pragma once

#include "analysis/diagnose/measuring/subject.h"
#include "profiler/record/recorder.h"

/* Before the program starts, since it may need the timer. Returns NULL on failure. */
struct recorder *top_functions_prepare(const struct diagnosis_request *request, struct error *error);

/* Adds `top_functions` of that thread, or a warning. Frees the recorder. */
void add_top_functions(struct recorder *recorder, struct subject *subject, uint32_t tid, cJSON *answer);
