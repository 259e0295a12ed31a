/* The overrides that only change some state around a call. Each notes what it changes in `undo`. */
#pragma once

#include "common/gl/state/undo.h"

/* These shrink the first viewport to nothing, or to half its width and height. */
void viewport_collapse(struct state_undo *undo);
void viewport_halve(struct state_undo *undo);

/* Turns off the filtering of the texture that is bound to `target` on the active unit, or of that unit's sampler. */
void filters_make_nearest(struct state_undo *undo, GLenum target);

/* Runs a clear that reaches no pixel, so that GL still raises the errors that the real one would. */
void clear_nothing(const struct gl_dispatch *gl, struct gl_call *call, gl_function clear);
