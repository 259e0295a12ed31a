/* Binds that the exported GL functions note with a store, before they jump on. */
#pragma once

#include "interposer/track/objects.h"

static inline void note_glBindVertexArray(struct context *context, GLuint array)
{
    __atomic_store_n(&context->vertex_array, array, __ATOMIC_RELAXED);
}

static inline void note_glBindBuffer(struct context *context, GLenum target, GLuint buffer)
{
    if (target == GL_ARRAY_BUFFER)
        __atomic_store_n(&context->array_buffer, buffer, __ATOMIC_RELAXED);
    else if (target == GL_ELEMENT_ARRAY_BUFFER && context->is_es)
        vertex_array_note(context, ELEMENT_SLOT, buffer);
}

static inline void note_glBindVertexBuffer(struct context *context, GLuint index, GLuint buffer)
{
    if (index < VERTEX_BINDINGS && context->is_es)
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
