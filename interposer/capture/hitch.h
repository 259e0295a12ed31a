/* Catches a slow frame. Everything is recorded into memory, from a snapshot onward, and is written only when a frame
 * has been slow. The frames between the snapshot and that one go into the file as calls that set it up.
 * Unless noted, all of it needs the shim's lock. */
#pragma once

#include "interposer/context.h"

/* Starts with the next call. No capture must be running. `variable` is as for output_open. */
void hitch_watch(const char *path, const char *variable, int64_t limit_ns);
void hitch_cancel(void);

/* From hitch_watch until the file is whole. */
bool hitch_is_busy(void);

/* Whether the running capture is ours. */
bool hitch_is_recording(void);

/* Whether the frame in progress has already taken too long. */
bool hitch_frame_is_slow(void);

/* Call within egl_work_begin, just after frames_end. */
void hitch_after_frame(struct context *context);

void hitch_at_exit(void);
void hitch_reset_in_child(void);

/* Bracket work that recording adds to the frame, and leave it out of the frame's time. They nest. */
void hitch_own_time_begin(void);
void hitch_own_time_end(void);
