/* Ways to look at pixels: one channel, a range of values, and where NaN and infinity are. */
#pragma once

#include <cjson/cJSON.h>

#include "common/options/options.h"
#include "replay/image/picture.h"

/* clang-format off */
#define VIEW_OPTIONS \
    {"channel", 0, "r|g|b|a", "show one channel, in grey"}, \
    {"range", 0, "LOW,HIGH", "show LOW as black and HIGH as white; auto takes the values that occur"}, \
    {"nan", 0, NULL, "show NaN red, infinity green and minus infinity blue, and all else in dim grey"}
/* clang-format on */

/* Zeroed memory is the plain view. */
struct view {
    bool has_channel, has_range, finds_range, marks_nan;
    int channel;
    double low, high;
};

bool view_parse(const struct options *options, struct view *view, struct error *error);

/* As picture_from_pixels. Adds to `description`, unless that is NULL, what the view has: `channel`, `range`, and the
 * numbers of pixels with `nan` and `infinite` values. Depth and stencil have one channel, whichever is asked for. */
void view_render(const struct view *view, const struct pixels *pixels, bool keep_alpha, struct picture *picture,
                 cJSON *description);
