/* Puts a verdict into words. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/diagnose/verdict.h"

/* Adds `bound`, `confidence`, `explanation`, `advice`, `parts[]`, `experiments[]` and the frame's figures. */
void describe_verdict(cJSON *answer, const struct measurements *measurements);
