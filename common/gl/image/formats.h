/* What GL's internal formats hold, and the format and type in which each is uploaded. */
#pragma once

#include "khronos/commands.h"

struct gl_format {
    GLenum internal;
    GLenum format, type; /* of an upload that loses nothing; 0 for a compressed or unknown format */
    uint8_t depth_bits, stencil_bits;
    uint8_t block_width, block_height, block_bytes; /* 0 unless it is a compressed format that we know */
    bool srgb;
};

/* `format` and `type` are those of the defining call, or 0. They matter for unsized internal formats only. */
struct gl_format gl_format_describe(GLenum internal, GLenum format, GLenum type);

/* The sized format of a surface's buffer with these bits. */
struct gl_format gl_format_for_color(int red, int alpha, bool is_float, bool srgb);
struct gl_format gl_format_for_depth_stencil(int depth, int stencil, bool is_float);

bool gl_format_is_integer(GLenum format);

bool gl_format_is_float_depth(const struct gl_format *format);
bool gl_format_is_signed_normalized(const struct gl_format *format);

/* Whether RGBA with 8 bits each loses nothing of it. */
bool gl_format_fits_bytes(const struct gl_format *format);

/* These give 0 for what they do not know. */
int pixel_channels(GLenum format);
size_t pixel_size(GLenum format, GLenum type);
size_t compressed_size(const struct gl_format *format, int width, int height, int depth);
