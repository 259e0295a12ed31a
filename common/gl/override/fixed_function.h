/* Overrides for fragments that no GLSL shader colours: those of ES 1.x, of desktop OpenGL's fixed functions, and of
 * its assembly programs. */
#pragma once

#include "common/gl/program/variables.h"
#include "common/gl/state/undo.h"

struct sampled_unit {
    GLenum unit;                      /* from GL_TEXTURE0 */
    const struct variable_type *type; /* of a sampler that would read it in the same way */
};

typedef ARRAY(struct sampled_unit) sampled_unit_list;

/* Appends the textures that such a fragment reads. */
void fixed_function_list_textures(const struct gl_dispatch *gl, sampled_unit_list *units);

/* Makes each fragment opaque magenta. `texture` is a complete 2D texture, which is bound but not read. */
void fixed_function_make_constant(struct state_undo *undo, GLuint texture);

/* Discards each fragment once it has its colour. */
void fixed_function_discard(struct state_undo *undo);
