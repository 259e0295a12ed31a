/* Times a frame's draws one by one. */
#pragma once

#include "analysis/diagnose/experiments.h"
#include "analysis/diagnose/measuring/subject.h"

/* The costliest draws of one frame, costliest first. None if the time is up. Sets `facts->textures`. */
cJSON *find_top_draws(struct subject *subject, struct facts *facts);
