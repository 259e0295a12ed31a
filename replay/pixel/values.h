/* What one pixel of a target holds. */
#pragma once

#include "common/format/options.h"
#include "replay/replay.h"

/* From the top left. */
struct position {
    uint64_t x, y;
};

/* From the options `x` and `y`, which must both be there. */
bool position_parse(const struct options *options, struct position *position, struct error *error);
bool position_check(struct position position, int width, int height, struct error *error);

struct pixel_values {
    bool has[3]; /* colour, depth and stencil: whether the target has it, and the driver can read it */
    double color[4], depth, stencil;
};

/* Of the target that replay_read_target reads. `color_attachment` is as in a buffer_choice. */
struct pixel_values pixel_values_read(struct replay *replay, int color_attachment, struct position position);

/* Adds `color`, `depth` and `stencil`. */
void pixel_values_describe(const struct pixel_values *values, cJSON *object);
