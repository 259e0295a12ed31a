/* What a fragment shader writes, found without a parser, for the shim. */
#pragma once

#include "common/gl/state/targets.h"

struct fragment_output {
    char *name;         /* such as "color", "colors[1]" or "gl_FragColor"; NULL if nothing is written there */
    const char *prefix; /* the letter before "vec4" for its base type: "", "i" or "u" */
};

struct fragment_outputs {
    struct fragment_output at[MAX_COLOR_ATTACHMENTS];
    bool second_source; /* for dual-source blending */
};

/* `source` is the fragment stage of the linked `program`. */
void fragment_outputs_find(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                           const char *source);
void fragment_outputs_finish(struct fragment_outputs *outputs);

/* Whether a fragment shader that compiles has a word with this beginning after preprocessing. */
bool fragment_source_uses(const struct gl_dispatch *gl, const char *source, const char *beginning);
