/* The line at the first frame, and the summary at exit. */
#pragma once

#include "interposer/timing/frames.h"

void summary_greet(const struct context *context);
void summary_add(const struct frame_row *row);

/* The summary names the least exact method that was used. */
void summary_note_gpu_method(enum gpu_method method);

/* The early frames are those before GLSPY_COUNT_AFTER, which `frames` leaves out. */
void summary_finish(uint64_t frames, uint64_t early_frames);
void summary_reset_in_child(void);
