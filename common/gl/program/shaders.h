/* Small programs of our own. */
#pragma once

#include "common/base/bytes.h"
#include "khronos/dispatch.h"

enum { MAX_ATTACHED_SHADERS = 16 };

/* Compiles a shader and attaches it; it goes when the program is linked. */
void program_add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source);

/* Adds a link record's stages and binds its outputs. What stages that do not compile have to say is appended to
 * `log`, unless that is NULL. */
void program_add_record(const struct gl_dispatch *gl, GLuint program, const struct bytes *record, struct bytes *log);

/* A new program from all of a link record. If it does not build, returns 0 and appends the driver's words to `log`. */
GLuint program_build(const struct gl_dispatch *gl, const struct bytes *record, struct bytes *log);

/* Links the program and returns it. If that fails, deletes it and returns 0. */
GLuint program_link_or_delete(const struct gl_dispatch *gl, GLuint program);

/* The number in the source's #version line, or 100. */
int glsl_version(const char *source);

/* A program for cover_draw. Returns 0 if it does not build. */
GLuint cover_program_create(const struct gl_dispatch *gl, const char *fragment_source);

/* Draws one triangle over the whole viewport. Takes attribute 0 of the default vertex array. */
void cover_draw(const struct gl_dispatch *gl);

/* The caller frees it. */
char *shader_source(const struct gl_dispatch *gl, GLuint shader);
