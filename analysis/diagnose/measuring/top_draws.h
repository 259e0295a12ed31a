/* Times a frame's draws one by one. */
#pragma once

#include "analysis/diagnose/experiments.h"
#include "analysis/diagnose/measuring/subject.h"
#include "replay/file/capture_file.h"

/* The costliest draws of one frame, costliest first. None if the time is up. Sets `facts->textures`. */
cJSON *find_top_draws(struct subject *subject, struct facts *facts);

/* A replay has GL names of its own, so this replaces `program` and `framebuffer` with the capture's. Any of its frames
 * may have been the one that was timed, so a name on which they differ is left out. Returns false on damage. */
bool top_draws_use_names_of(cJSON *top_draws, struct capture_file *capture, struct error *error);
