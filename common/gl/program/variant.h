/* A variant is a copy of one program with other shaders, which draws in that program's place with its uniforms and
 * block bindings. The other programs of a pipeline stay as they are, so each keeps its own uniforms. */
#pragma once

#include "common/gl/program/link_record.h"
#include "common/gl/program/variables.h"

/* How a variant differs from the link record that it is made from. */
struct variant_changes {
    const char *vertex, *fragment; /* a source in place of that stage's, or for a stage that the record lacks */
    const char *only_in_place_of;  /* the record's own text of the fragment shader to replace, or NULL for all */
    bool skips_later_stages;       /* no tessellation or geometry stage runs, not even that of another program */
    char *const *varyings;         /* for transform feedback, interleaved; the record's own are left out */
    size_t varying_count;
};

struct variant;

/* Returns NULL if it does not build. */
struct variant *variant_create(const struct gl_dispatch *gl, GLuint original, const struct bytes *record,
                               struct variant_changes changes);

/* `gl` is NULL if no context that could delete the program is current. */
void variant_destroy(struct variant *variant, const struct gl_dispatch *gl);

GLuint variant_name(const struct variant *variant);
const struct program_variables *variant_variables(const struct variant *variant);

/* What a variant has taken the place of. */
struct displaced_program {
    GLuint program, pipeline;
    GLuint own_pipeline; /* a copy of `pipeline` that has the variant, or 0 if the variant is in use by itself */
};

/* Makes the next draw or dispatch run it, with the values that the original has now. Several can be in use at once
 * for a pipeline; restore them in the opposite order. */
struct displaced_program variant_use(struct variant *variant, const struct gl_dispatch *gl);
void displaced_program_restore(const struct gl_dispatch *gl, struct displaced_program displaced);

/* Whether the stages of the pipeline that variant_use has bound fit together. It is true if it bound none. */
bool variant_fits_pipeline(const struct gl_dispatch *gl, struct displaced_program displaced);
