/* What a fragment shader writes, found without a parser, for the shim. */
#pragma once

#include "common/base/bytes.h"
#include "common/gl/state/targets.h"

struct fragment_output {
    char *name;         /* such as "color", "colors[1]" or "gl_FragColor"; NULL if nothing is written there */
    const char *prefix; /* the letter before "vec4" for its base type: "", "i" or "u" */
};

struct fragment_outputs {
    struct fragment_output at[MAX_COLOR_ATTACHMENTS];
    bool are_builtin;
    bool second_source; /* for dual-source blending */
};

/* As glsl_version, but in desktop OpenGL a shader without a #version line is of version 110. */
int shader_version(const struct gl_dispatch *gl, const char *source);

/* The record's fragment shader, or NULL. Of several, which desktop OpenGL allows, it is the one with main(). */
const char *fragment_main_source(const struct bytes *record);

/* `source` is the fragment stage of the linked `program`. */
void fragment_outputs_find(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                           const char *source);
void fragment_outputs_finish(struct fragment_outputs *outputs);

/* Whether a fragment shader that compiles has a word with this beginning after preprocessing. */
bool fragment_source_uses(const struct gl_dispatch *gl, const char *source, const char *beginning);
