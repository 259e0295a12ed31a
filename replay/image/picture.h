/* Pictures for people: 8-bit RGBA with the top row first. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/message.h"
#include "common/gl/image/pixels.h"

struct picture {
    int width, height;
    uint8_t *rgba;
    double low, high; /* for depth and stencil: the values shown as black and as the lightest grey */
};

/* Colour is clamped. Depth is stretched over the range that it uses, with the far plane white; stencil over 0 to
 * its largest value. Without `keep_alpha` it is opaque. */
void picture_from_pixels(struct picture *picture, const struct pixels *pixels, bool keep_alpha);
void picture_finish(struct picture *picture);

/* Averages down to this size. */
void picture_shrink(const struct picture *picture, int width, int height, struct picture *out);

/* Shrinks it until neither side has more than `size` pixels. */
void picture_fit(struct picture *picture, uint64_t size);

/* 0 to 1 as a byte. It clamps, and NaN is 0. */
uint8_t shade_byte(double value);

void picture_encode_png(const struct picture *picture, struct bytes *png);
bool picture_write_png(const struct picture *picture, const char *path, struct error *error);

/* Whether glspy wrote the file, and no editor has saved it since. */
bool png_file_is_ours(const char *path);
