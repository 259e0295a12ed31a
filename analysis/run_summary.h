/* Turns the shims' reports into an answer. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"

/* What a run came to: `status`, and of the process that drew most frames `pid`, `renderer`, `frames`,
 * `draws_per_frame`, `gpu_method`, and `frame_ms`, `cpu_ms` and `gpu_ms`, each null if unknown. */
cJSON *run_summary(const struct launch *launch);
