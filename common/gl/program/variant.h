/* A copy of a draw's programs with other shaders. It follows their uniforms and bindings. */
#pragma once

#include "common/gl/program/link_record.h"
#include "common/gl/program/variables.h"

struct variant;

/* `records` go with `programs`. Returns NULL if it does not build. */
struct variant *variant_create(const struct gl_dispatch *gl, const struct draw_programs *programs,
                               const struct bytes *const *records, const char *fragment_source);

/* As variant_create, with every stage as the records have it. */
struct variant *variant_create_whole(const struct gl_dispatch *gl, const struct draw_programs *programs,
                                     const struct bytes *const *records);

/* Links a program whose stages are attached, and takes it over. Returns NULL if that fails. */
struct variant *variant_link(const struct gl_dispatch *gl, const struct draw_programs *programs, GLuint program);

/* `gl` is NULL if no context that could delete the program is current. */
void variant_destroy(struct variant *variant, const struct gl_dispatch *gl);

/* Puts it in use, with the values that the originals have now. */
void variant_use(struct variant *variant, const struct gl_dispatch *gl);

GLuint variant_name(const struct variant *variant);

/* A fragment shader that writes opaque magenta to each output of `source`, the fragment stage of the linked
 * `program`. The caller frees it. */
char *constant_fragment_source(const struct gl_dispatch *gl, GLuint program, const char *source);
