/* Puts a verdict into words. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/diagnose/verdict.h"

/* Adds `bound`, `confidence`, `explanation`, `advice`, `headroom_pct`, `next_limit`, `parts[]`, `experiments[]` and the
 * frame's figures. Returns the cause that it names. */
enum cause describe_verdict(cJSON *answer, const struct measurements *measurements);
