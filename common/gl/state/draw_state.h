/* Pieces of state that an override changes for one call. Each function does one way, and its `undo` the other. */
#pragma once

#include "khronos/dispatch.h"

struct saved_viewport {
    GLfloat box[4];
};

/* These shrink the first viewport to nothing, or to half its width and height. */
struct saved_viewport viewport_collapse(const struct gl_dispatch *gl);
struct saved_viewport viewport_halve(const struct gl_dispatch *gl);
void viewport_undo(const struct gl_dispatch *gl, const struct saved_viewport *saved);

/* Returns a bit for each draw buffer that blended. */
uint32_t blending_disable(const struct gl_dispatch *gl);
void blending_undo(const struct gl_dispatch *gl, uint32_t saved);

/* Of the first viewport alone, where there are several. */
void scissor_test_set(const struct gl_dispatch *gl, bool enabled);

/* Runs a clear that reaches no pixel, so that GL still raises the errors that the real one would. */
void clear_nothing(const struct gl_dispatch *gl, struct gl_call *call, gl_function clear);

/* The filters of the texture that is bound to `target` on the active unit, or of that unit's sampler. */
struct saved_filters {
    GLenum unit, target;
    GLuint sampler;
    GLfloat values[3];
};

struct saved_filters filters_make_nearest(const struct gl_dispatch *gl, GLenum unit, GLenum target);

/* Leaves that unit active. */
void filters_undo(const struct gl_dispatch *gl, const struct saved_filters *saved);
