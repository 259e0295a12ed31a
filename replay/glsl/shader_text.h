/* Shader files as people save them, and the names of their stages and types. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/message.h"
#include "khronos/dispatch.h"

/* "vertex", "tess-control", "tess-evaluation", "geometry", "fragment" or "compute". */
const char *shader_stage_name(GLenum stage);

/* Also takes the usual file endings, such as "frag". */
bool shader_stage_parse(const char *text, GLenum *stage, struct error *error);

/* The stage that a path's ending names, or 0. */
GLenum shader_stage_of_path(const char *path);

/* The stage whose built-in names the source has, or else the fragment stage. */
GLenum shader_stage_guess(const char *source);

/* Appends the name that GLSL has for a variable's type, such as "vec4" for GL_FLOAT_VEC4. */
void glsl_type_text(struct bytes *out, GLenum type);

/* Without a byte-order mark, and with LF for CRLF or CR. Returns NULL if it is no text. The caller frees it. */
char *shader_text_clean(const void *data, size_t size, struct error *error);
char *shader_text_read(const char *path, struct error *error);
