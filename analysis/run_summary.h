/* Turns the shims' reports into an answer. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"

/* What a run came to: `status`, and of the process that drew most frames `pid`, `renderer`, `frames`,
 * `draws_per_frame`, `gpu_method`, `gpu_notes`, and the figures of each time, which are null if it is unknown. */
cJSON *run_summary(const struct launch *launch);
