/* A frame's times, as every answer gives them. */
#pragma once

#include "common/json/json.h"
#include "common/protocol/frame_times.h"

/* Its `name` and `text`. */
cJSON *json_gpu_note(enum gpu_note note);

/* Adds each time, or null if it is unknown, and `gpu_note` if there is one. */
void json_add_frame_times(cJSON *item, const int64_t ns[MEASURE_COUNT], uint32_t gpu_note);
