/* The warnings and context that every answer about a profile includes. */
#pragma once

#include "common/json/json.h"
#include "profiler/profile.h"

/* A new answer with `command`, `method`, `seconds`, the counts of what was lost, `cut_off` and `warnings`. */
cJSON *profile_answer(const struct profile *profile);

/* Adds the keys of `info`: `written_by`, and the sizes of its tables in `profile`. */
void profile_describe_contents(const struct profile *profile, cJSON *answer);

/* Adds `module`, `path`, `build_id`, `kind` and `symbols`. */
void describe_module(const struct profile *profile, uint32_t module, cJSON *item);

/* Adds `missing_symbols`: the modules with samples in code that has no name, each with `pct` and `advice`. */
void add_missing_symbols(const struct profile *profile, cJSON *answer);
