/* A capture's frames over and over, as a program that draws them forever would run. */
#pragma once

#include "replay/file/capture_file.h"

/* Objects from before the frames are made once, nothing is read back that the program did not read, and each frame
 * ends with a real eglSwapBuffers. The answer has `frames`, and `ms_per_frame` without the first turn, in which the
 * driver compiles. `turns` is 2 or more. Returns NULL on failure. */
cJSON *replay_loop(struct capture_file *capture, uint64_t turns, bool ignore_needs, struct error *error);
