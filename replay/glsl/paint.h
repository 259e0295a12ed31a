/* Fragment shaders that a trial draws with in place of the draw's own. */
#pragma once

#include "replay/glsl/glsl.h"

enum paint {
    PAINT_OWN,          /* the draw's own shader, unchanged */
    PAINT_PLAIN,        /* white to the first draw buffer; it discards nothing and writes no depth */
    PAINT_WHITE,        /* the draw's own, which then makes red, green and blue 1 in the first draw buffer */
    PAINT_OPPOSITE,     /* the draw's own, which then moves each channel of each output far from what it was */
    PAINT_OPPOSITE_RGB, /* the same, but alpha stays */
    PAINT_COUNT,
};

/* What the driver knows of the outputs of the draw's own shader. */
struct output_places {
    int (*location)(const void *user, const char *name); /* of an output or an array's element; -1 if it has none */
    const void *user;
    int draw_buffers; /* the most that gl_FragData can have */
};

/* For PAINT_PLAIN only the shader's version counts. Returns NULL if white cannot go to the first draw buffer, because
 * that takes integers. The caller frees it. */
char *paint_source(const struct glsl_shader *shader, enum paint paint, struct output_places places);
