/* The control socket. It has no thread: the drawing thread looks at it as each frame ends, and never blocks on it
 * unless paused. All but server_serve need the shim's lock. */
#pragma once

#include "interposer/timing/frames.h"

void server_start(const struct context *context);

/* Serves what has come, and returns when the program may go on. Returns whether it was paused meanwhile. */
bool server_serve(void);

void server_publish(const struct frame_row *row);

/* `failure` is NULL if the capture is whole. */
void server_capture_ended(const char *failure);

void server_stop(void);
void server_reset_in_child(void);
