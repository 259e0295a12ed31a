/* Fragment shaders that stand in for a draw's own. */
#pragma once

#include "common/base/bytes.h"
#include "khronos/dispatch.h"

enum paint {
    PAINT_OWN,          /* no stand-in */
    PAINT_PLAIN,        /* white to the first draw buffer; it discards nothing and writes no depth */
    PAINT_WHITE,        /* the draw's own, which then makes red, green and blue 1 in the first draw buffer */
    PAINT_OPPOSITE,     /* the draw's own, which then moves each channel of each output far from what it was */
    PAINT_OPPOSITE_RGB, /* the same, but alpha stays */
    PAINT_COUNT,
};

/* `source` is the fragment stage of the linked `program`. `attempt` counts from 0: without a preprocessor, more than
 * one text may have to be tried. Returns NULL if there is no further one. The caller frees it. */
char *paint_source(const struct gl_dispatch *gl, GLuint program, const char *source, enum paint paint, int attempt);

/* Appends the source, in which `main` is `glspy_main`. */
void write_with_main_renamed(struct bytes *out, const char *source);

/* Whether the shader may decide which of its samples count, or their depth. */
bool source_may_discard(const char *source);
bool source_may_set_depth(const char *source);
