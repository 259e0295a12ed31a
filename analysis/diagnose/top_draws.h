/* Times a frame's draws one by one. */
#pragma once

#include "analysis/diagnose/experiments.h"
#include "analysis/diagnose/subject.h"

/* The costliest draws of one frame, costliest first. None if the time is up. */
cJSON *find_top_draws(struct subject *subject, const struct facts *facts);
