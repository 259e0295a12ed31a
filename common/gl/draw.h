/* Arithmetic of draws. */
#pragma once

#include "gl_other_enums.h"

/* The bytes of one index, or 0 for a type that no index has. */
static inline size_t index_size(GLenum type)
{
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : type == GL_UNSIGNED_INT ? 4 : 0;
}

/* The bytes of one vertex's attribute. */
static inline size_t attribute_size(GLint components, GLenum type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return components;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * (size_t)components;
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_INT_10_10_10_2_OES:
    case GL_UNSIGNED_INT_10_10_10_2_OES:
        return 4;
    default:
        return 4 * (size_t)components;
    }
}

/* Primitive restarts are not seen, so each counts as a vertex. */
static inline uint32_t primitive_count(GLenum mode, GLsizei vertices, GLint patch_vertices)
{
    uint32_t count = vertices > 0 ? vertices : 0;
    if (__builtin_expect(mode == GL_TRIANGLES, 1))
        return count / 3;
    switch (mode) {
    case GL_TRIANGLE_STRIP:
    case GL_TRIANGLE_FAN:
        return count > 2 ? count - 2 : 0;
    case GL_POINTS:
        return count;
    case GL_LINES:
        return count / 2;
    case GL_LINE_STRIP:
        return count > 1 ? count - 1 : 0;
    case GL_LINE_LOOP:
        return count > 1 ? count : 0;
    case GL_LINES_ADJACENCY:
        return count / 4;
    case GL_LINE_STRIP_ADJACENCY:
        return count > 3 ? count - 3 : 0;
    case GL_TRIANGLES_ADJACENCY:
        return count / 6;
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return count > 5 ? (count - 4) / 2 : 0;
    case GL_QUADS:
        return count / 4;
    case GL_QUAD_STRIP:
        return count > 3 ? (count - 2) / 2 : 0;
    case GL_POLYGON:
        return count > 2;
    case GL_PATCHES:
        return patch_vertices > 0 ? count / patch_vertices : 0;
    default:
        return 0;
    }
}
