/* The vertex attributes of the bound vertex array. */
#pragma once

#include "khronos/dispatch.h"

/* Where vertices come from. */
struct vertex_binding {
    GLuint buffer, divisor;
    uint64_t offset; /* or the address of a client array */
    size_t stride;   /* in bytes, also where the program gave 0 for a tightly packed array */
};

struct vertex_attribute {
    bool enabled, normalized, integer;
    GLint components, given_stride; /* the stride as glVertexAttribPointer got it */
    GLenum type;
    size_t size; /* of one vertex's components, in bytes */
    GLuint binding, relative_offset;
    struct vertex_binding source; /* what is at `binding` */
};

struct vertex_attribute vertex_attribute_get(const struct gl_dispatch *gl, GLuint index);

/* The quick part of that: whether its array is enabled, and if so its buffer. `buffer` may be NULL. */
bool vertex_attribute_is_array(const struct gl_dispatch *gl, GLuint index, GLuint *buffer);

/* Needs the feature vertex_attrib_binding. */
struct vertex_binding vertex_binding_get(const struct gl_dispatch *gl, GLuint binding);

/* The value that it has while its array is disabled, read as GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
void vertex_attribute_constant(const struct gl_dispatch *gl, GLuint index, GLenum type, double values[4]);
