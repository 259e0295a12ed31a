/* A private context beside the current one, for drawing of ours that must not disturb a program's state,
 * queries or transform feedback. Beside desktop OpenGL it is of the compatibility profile, and beside ES 1.x it is
 * of ES 2.0. Those two cannot be shared. */
#pragma once

#include "common/base/array.h"
#include "common/gl/egl_dispatch.h"
#include "khronos/dispatch.h"

struct side_program {
    char *fragment_source;
    GLuint name;
};

struct egl_binding {
    EGLenum api;
    EGLDisplay display;
    EGLContext context;
    EGLSurface draw, read;
};

/* Set `egl` and `shared`, and zero the rest. The context is made when first entered. */
struct side_context {
    const struct egl_dispatch *egl;
    bool shared; /* whether it sees the objects of the context that is current then */

    const struct gl_dispatch *gl; /* describes it while it is entered */
    struct gl_dispatch *own_gl;   /* beside ES 1.x, whose table lacks what it needs; else NULL */
    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
    bool needs_surface;
    struct egl_binding outer;
    ARRAY(struct side_program) programs;
};

/* Makes the context, if need be, without making it current or flushing the one that `gl` describes. */
bool side_context_prepare(struct side_context *side, const struct gl_dispatch *gl);

/* Makes it current in place of the context that `gl` describes. Returns false, with nothing changed, if it cannot. */
bool side_context_enter(struct side_context *side, const struct gl_dispatch *gl);
void side_context_leave(struct side_context *side);

/* Destroys the context; it can be entered again. `gl` describes any context of the same driver. */
void side_context_finish(struct side_context *side, const struct gl_dispatch *gl);

/* Uses a program with this fragment shader whose draws cover the viewport, and returns it, or 0. */
GLuint side_context_use_program(struct side_context *side, const char *fragment_source);

/* Frees the names of our programs, which are built again when needed. `gl` describes the current context, which must
 * share objects with this one. If it is NULL, the programs are only forgotten. */
void side_context_delete_programs(struct side_context *side, const struct gl_dispatch *gl);

/* Whether a program of this name is ours. */
bool side_context_owns(const struct side_context *side, GLuint name);

/* The configuration with this id, or NULL. */
EGLConfig egl_config_by_id(const struct egl_dispatch *egl, EGLDisplay display, EGLint id);
