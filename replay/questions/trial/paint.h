/* Fragment shaders that a trial draws with in place of the draw's own. */
#pragma once

#include "common/gl/program/variant.h"
#include "replay/engine/program.h"

enum paint {
    PAINT_OWN,          /* the draw's own shader, unchanged */
    PAINT_PLAIN,        /* white to the first draw buffer; it discards nothing and writes no depth */
    PAINT_WHITE,        /* the draw's own, which then makes red, green and blue 1 in the first draw buffer */
    PAINT_OPPOSITE,     /* the draw's own, which then moves each channel of each output far from what it was */
    PAINT_OPPOSITE_RGB, /* the same, but alpha stays */
    PAINT_COUNT,
};

/* A variant that draws so in place of the programs that are bound. Returns NULL if their source is not known, or if
 * it does not build. */
struct variant *paint_variant_create(struct replay *replay, enum paint paint);
