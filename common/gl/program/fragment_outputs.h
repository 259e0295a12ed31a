/* What a fragment shader writes to each draw buffer. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/memory.h"
#include "common/gl/state/targets.h"

struct fragment_output {
    char *name;         /* NULL if nothing is written there */
    const char *prefix; /* the letter before "vec4": "", "i" or "u" */
    bool has_alpha;     /* known to have four components */
};

struct fragment_outputs {
    struct fragment_output at[MAX_COLOR_ATTACHMENTS];
    bool second_source;
};

/* `source` is the fragment stage of the linked `program`. If it names both gl_FragData and gl_FragColor, the
 * preprocessor leaves one: `prefer_data` says which to assume. */
void fragment_outputs_find(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                           const char *source, bool prefer_data);
void fragment_outputs_finish(struct fragment_outputs *outputs);

/* Whether the word stands outside comments. */
bool glsl_mentions(const char *source, const char *word);
