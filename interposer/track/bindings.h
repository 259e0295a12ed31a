/* For these calls, the exported GL function only stores the arguments and then jumps to the driver. It asks the driver
 * nothing. */
#pragma once

#include "interposer/track/objects.h"

static inline void note_glBegin(struct context *context, GLenum mode)
{
    struct immediate_state *state = &context->immediate;
    if (!context->gl.can.immediate_mode || state->in_block || mode > GL_PATCHES)
        return;
    state->in_block = true;
    state->mode = mode;
    state->vertices_at_begin = state->vertices;
}

static inline void note_glBindVertexArray(struct context *context, GLuint array)
{
    __atomic_store_n(&context->vertex_array, array, __ATOMIC_RELAXED);
}

static inline void note_glBindBuffer(struct context *context, GLenum target, GLuint buffer)
{
    if (target == GL_ARRAY_BUFFER)
        __atomic_store_n(&context->array_buffer, buffer, __ATOMIC_RELAXED);
    else if (target == GL_ELEMENT_ARRAY_BUFFER && context->can_be_captured)
        vertex_array_note(context, ELEMENT_SLOT, buffer);
}

static inline void note_glBindVertexBuffer(struct context *context, GLuint index, GLuint buffer)
{
    if (index < VERTEX_BINDINGS && context->can_be_captured)
        vertex_array_note(context, index, buffer);
}

static inline void note_glVertexAttribPointer(struct context *context, GLuint index)
{
    note_glBindVertexBuffer(context, index, __atomic_load_n(&context->array_buffer, __ATOMIC_RELAXED));
}

static inline void note_glVertexAttribIPointer(struct context *context, GLuint index)
{
    note_glVertexAttribPointer(context, index);
}

static inline void note_glStencilFuncSeparate(struct context *context, GLenum face, GLenum func, GLint ref, GLuint mask)
{
    if (context->is_followed)
        shadow_stencil_func(&context->shadow, face, func, ref, mask);
}

static inline void note_glStencilFunc(struct context *context, GLenum func, GLint ref, GLuint mask)
{
    note_glStencilFuncSeparate(context, GL_FRONT_AND_BACK, func, ref, mask);
}

static inline void note_glStencilMaskSeparate(struct context *context, GLenum face, GLuint mask)
{
    if (context->is_followed)
        shadow_stencil_mask(&context->shadow, face, mask);
}

static inline void note_glStencilMask(struct context *context, GLuint mask)
{
    note_glStencilMaskSeparate(context, GL_FRONT_AND_BACK, mask);
}

static inline void note_glClearStencil(struct context *context, GLint value)
{
    if (context->is_followed)
        context->shadow.stencil_clear_value = value;
}
