/* Pbuffers for a driver that has none, as some for GBM. Each is a set of renderbuffers, and a framebuffer object passes
 * for framebuffer 0, so that the code above cannot tell. They have no samples. All must run on one thread. */
#pragma once

#include "replay/platform/library.h"

/* Replaces the functions that deal with surfaces. The display must have EGL_KHR_surfaceless_context. */
void imitate_pbuffers(struct egl_dispatch *egl);

/* In place of library_gl_function. */
gl_function imitated_gl_function(enum gl_command_id id);

/* Between imitated_pbuffers.c and imitated_framebuffer.c: the driver's own functions, and the framebuffer objects that
 * pass for framebuffer 0 in the current context. They are 0 while it has no surface. */
extern struct imitation {
    struct gl_dispatch gl;
    GLuint draw, read;
} imitation;
