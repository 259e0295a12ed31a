/* What one pixel of a target holds. */
#pragma once

#include "common/options/options.h"
#include "replay/engine/replay.h"

/* A pixel's place, counted from the top left. */
struct position {
    uint64_t x, y;
};

/* From the options `x` and `y`, which must both be there. */
bool position_parse(const struct options *options, struct position *position, struct error *error);
bool position_check(struct position position, int width, int height, struct error *error);

/* Adds `x` and `y` to the object, and returns it. */
cJSON *position_describe(struct position position, cJSON *object);

/* These return false if there is no such pixel, or the driver cannot read it. The second reads the target that
 * replay_read_target does, and the buffer's aspect must not be 0. */
bool pixels_at(const struct pixels *pixels, struct position position, double value[4]);
bool pixel_read(struct replay *replay, struct buffer_choice buffer, struct position position, double value[4]);

/* Colour, depth and stencil. */
struct pixel_values {
    bool has[3];
    double of[3][4];
};

/* Of the target that replay_read_target reads. `color_attachment` is as in a buffer_choice. */
struct pixel_values pixel_values_read(struct replay *replay, int color_attachment, struct position position);

bool pixel_values_differ(const struct pixel_values *one, const struct pixel_values *other, GLenum aspect);

/* Adds `color`, `depth` and `stencil`. */
void pixel_values_describe(const struct pixel_values *values, cJSON *object);
