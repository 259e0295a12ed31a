/* A picture in memory, in any of GL's pixel formats: rows without padding, the bottom one first. */
#pragma once

#include "khronos/commands.h"

struct pixels {
    int width, height;
    GLenum format, type;
    void *data;
};

/* The data is zeroed. Returns false if there is not enough memory. */
bool pixels_init(struct pixels *pixels, int width, int height, GLenum format, GLenum type);
void pixels_finish(struct pixels *pixels);
size_t pixels_size(const struct pixels *pixels);

/* One pixel as red, green, blue and alpha, with normalised types scaled to 1. Depth and stencil are red. */
void pixels_get(const struct pixels *pixels, size_t index, double rgba[4]);

/* Writes the pixels to `out` in another format, which must not be a combined depth and stencil. */
void pixels_convert(const struct pixels *pixels, GLenum format, GLenum type, void *out);

/* Relabels the bytes in place. A format with one channel keeps the first bytes of each pixel. */
void pixels_reinterpret(struct pixels *pixels, GLenum format, GLenum type);

/* Writes depth (GL_FLOAT or GL_UNSIGNED_INT) of a buffer with `bits` bits, and stencil if `type` has a place for it.
 * A plain conversion would be off by one in the last of those bits. */
void pixels_convert_depth(const struct pixels *depth, int bits, const struct pixels *stencil, GLenum type, void *out);

/* Turns sampled, and so linear, GL_FLOAT values back into the sRGB values that the texture holds. */
void pixels_encode_srgb(struct pixels *pixels);
