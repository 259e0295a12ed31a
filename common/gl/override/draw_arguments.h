/* The overrides that change a draw call's arguments. */
#pragma once

#include "khronos/dispatch.h"

/* Runs the draw with no vertices, so that GL still raises the errors that the real draw would. Returns false if the
 * call has no count to take away, and so has run as it is. */
bool draw_nothing(const struct gl_dispatch *gl, const struct gl_call *call, gl_function draw);

/* Shortens the call to its first primitive. A multi-draw is pointed at `count`, which must outlive the call. Returns
 * false for an indirect draw, whose counts are in a buffer. */
bool draw_keep_first_primitive(const struct gl_dispatch *gl, struct gl_call *call, GLsizei *count);
