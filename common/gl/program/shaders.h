/* Compiling shaders and linking programs of our own. */
#pragma once

#include "common/base/bytes.h"
#include "khronos/dispatch.h"

enum { MAX_ATTACHED_SHADERS = 16 };

/* If it does not compile, the driver's log is appended to `log`, unless that is NULL. The line numbers in it count
 * from 1 in `source`, whatever #line says. */
bool shader_compiles(const struct gl_dispatch *gl, GLenum type, const char *source, struct bytes *log);

/* Compiles a shader and attaches it. It is deleted when it is detached. */
void program_add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source);

/* Gives the attributes of `program` at its next link the locations that they have in `original`. */
void program_bind_attributes_like(const struct gl_dispatch *gl, GLuint program, GLuint original);

/* Links the program and returns it. If that fails, deletes it, appends the driver's log to `log` unless that is NULL,
 * and returns 0. */
GLuint program_link_or_delete(const struct gl_dispatch *gl, GLuint program, struct bytes *log);

/* A new program from a link record, with the attribute locations of `original` unless that is 0. If it does not
 * build, returns 0 and appends to `log` as shader_compiles does. */
GLuint program_build(const struct gl_dispatch *gl, const struct bytes *record, GLuint original, struct bytes *log);

/* Defines BEST as the best precision that a fragment shader has, and makes it the default. */
#define GLSL_BEST_PRECISION                                                                        \
    "#ifdef GL_FRAGMENT_PRECISION_HIGH\n#define BEST highp\n#else\n#define BEST mediump\n#endif\n" \
    "precision BEST float; precision BEST int;\n"

/* A program for cover_draw. Returns 0 if it does not build. The fragment shader may declare the input `vec2 place`,
 * which runs from 0 to 1 across the viewport. In GLSL ES 1.00 use that and never gl_FragCoord, which is mediump there
 * and so cannot hold a pixel's centre above 1024. */
GLuint cover_program_create(const struct gl_dispatch *gl, const char *fragment_source);

/* Draws one triangle over the whole viewport. Takes attribute 0 of the default vertex array. */
void cover_draw_times(const struct gl_dispatch *gl, int times);

static inline void cover_draw(const struct gl_dispatch *gl)
{
    cover_draw_times(gl, 1);
}

/* The caller frees it. */
char *shader_source(const struct gl_dispatch *gl, GLuint shader);
