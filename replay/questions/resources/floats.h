/* Files that hold an image's values without loss. The picture's top row comes first. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/message.h"
#include "common/gl/image/formats.h"
#include "common/gl/image/pixels.h"

struct texels {
    struct pixels pixels;
    struct gl_format format;
    GLenum aspect;
};

/* Its channels: some of "rgba", or "l" or "la" for luminance, "z" for depth or "s" for stencil. */
const char *texels_channels(const struct texels *texels);

/* Fills in a value for each of those. */
void texels_get(const struct texels *texels, size_t index, double values[4]);

/* NumPy's format, shaped as rows, columns and channels. */
void texels_write_npy(const struct texels *texels, struct bytes *out);

/* OpenEXR without compression. Fails if a value would not survive. */
bool texels_write_exr(const struct texels *texels, struct bytes *out, struct error *error);
