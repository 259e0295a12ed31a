/* The control socket. It has no thread: the drawing thread looks at it as each frame ends, and never blocks on it
 * unless paused or paced. All but server_serve need the shim's lock. */
#pragma once

#include "common/guest/sandbox.h"
#include "interposer/timing/frames.h"

void server_start(const struct context *context);

/* Serves what has come, and returns when the program may go on. Returns whether it was held up meanwhile. */
bool server_serve(struct context *context);

void server_publish(const struct frame_row *row);

/* `failure` is NULL if the capture is whole. */
void server_capture_ended(const char *failure);
void server_hitch_ended(const char *failure);

/* The payload is the block's result. */
void server_block_ended(const struct bytes *payload);

/* Reads the picture of the frame that is about to end, if a client wants it. `framebuffer` is 0 for the surface's. */
void preview_take(struct context *context, GLuint framebuffer);

/* A sandbox_watcher. It needs no lock. */
void server_before_sandbox(bool (*will_allow)(enum system_call call));

void server_stop(void);
void server_reset_in_child(void);
