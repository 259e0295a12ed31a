/* A copy of the state that GL's queries do not give back as it was set. The shim and the replayer each keep one for
 * every context, and point the context's `gl->shadow` at it.
 *
 * - A stencil reference comes back clamped to the bound framebuffer's stencil bits, of which there may be none.
 * - A stencil mask above INT_MAX, such as ~0x0f, comes back as INT_MAX, which loses its low bits.
 * - The stencil's clear value may come back masked, as it is when it is used.
 * - No query tells whether a current attribute holds floats, integers or unsigned integers. */
#pragma once

#include "khronos/dispatch.h"

struct state_shadow {
    struct {
        GLint reference;
        GLuint value_mask, write_mask;
    } stencil[2]; /* front, back */
    GLint stencil_clear_value;
    uint32_t signed_attributes, unsigned_attributes; /* a bit for each */
};

extern const struct state_shadow new_context_shadow;

static inline bool includes_face(GLenum face, int which)
{
    return face == GL_FRONT_AND_BACK || face == (which ? GL_BACK : GL_FRONT);
}

/* These two ignore a call that GL refuses. They are inline for the shim's exported functions. */
static inline void shadow_stencil_func(struct state_shadow *shadow, GLenum face, GLenum func, GLint ref, GLuint mask)
{
    for (int which = 0; which < 2; which++) {
        if (includes_face(face, which) && func >= GL_NEVER && func <= GL_ALWAYS) {
            shadow->stencil[which].reference = ref;
            shadow->stencil[which].value_mask = mask;
        }
    }
}

static inline void shadow_stencil_mask(struct state_shadow *shadow, GLenum face, GLuint mask)
{
    for (int which = 0; which < 2; which++)
        if (includes_face(face, which))
            shadow->stencil[which].write_mask = mask;
}

/* Whether it is glVertexAttrib4f or one of its kin. */
bool command_sets_current_attribute(enum gl_command_id id);

/* Brings the copy up to date with any call. */
void shadow_follow(struct state_shadow *shadow, const struct gl_call *call);

/* As gl_integer, but gives what was set where GL would not. */
int64_t state_integer(const struct gl_dispatch *gl, GLenum pname);
