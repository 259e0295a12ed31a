/* Valid texel data for any format. */
#ifndef SCENE_TEXELS_H
#define SCENE_TEXELS_H

#include "scene.h"

static inline size_t channel_count(GLenum format)
{
    switch (format) {
    case GL_RGBA:
    case GL_RGBA_INTEGER:
    case GL_BGRA_EXT:
        return 4;
    case GL_RGB:
    case GL_RGB_INTEGER:
        return 3;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
        return 2;
    default:
        return 1;
    }
}

static inline size_t texel_size(GLenum format, GLenum type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return channel_count(format);
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * channel_count(format);
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
        return 4 * channel_count(format);
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_5_5_5_1:
        return 2;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 4;
    }
}

/* Tightly packed noise in exact memory. Floats stay between 0 and 1: a driver may change NaNs and denormals. */
static inline const void *noise_texels(GLenum format, GLenum type, size_t count, uint32_t seed)
{
    size_t size = count * texel_size(format, type);
    void *texels = exact_noise(size, seed);
    GLushort *shorts = texels;
    GLuint *words = texels;
    if (type == GL_FLOAT || type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV)
        noise_floats(texels, size / 4, seed);
    if (type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES)
        for (size_t i = 0; i < size / 2; i++)
            shorts[i] = 0x2c00 + (shorts[i] & 0xfff);
    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV)
        for (size_t i = 0; i < count; i++)
            words[i] = (words[i] & 0x0fc3f87fu) | 0x60180300u; /* exponents of 12 or 13 */
    return texels;
}

/* Fills one level of the bound 2D texture, or of a cube face, with a square of noise in an unsized format. */
static inline void noise_level(GLenum target, int level, GLenum format, int side, uint32_t seed)
{
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(target, level, (GLint)format, side, side, 0, format, GL_UNSIGNED_BYTE,
                 noise_texels(format, GL_UNSIGNED_BYTE, side * side, seed));
}

static inline const void *noise_rgba(size_t count, uint32_t seed)
{
    return exact_noise(4 * count, seed);
}

/* Compressed blocks of noise, with the bits fixed that could make a block invalid. */
static inline const void *noise_blocks(GLenum format, size_t size, uint32_t seed)
{
    GLubyte *bytes = exact_noise(size, seed);
    if (format == GL_ETC1_RGB8_OES)
        for (size_t i = 0; i < size; i += 8)
            bytes[i + 3] &= ~2u; /* two base colours, not a difference that could overflow */
    if (format == GL_COMPRESSED_RGBA_BPTC_UNORM_EXT || format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT)
        for (size_t i = 0; i < size; i += 16)
            bytes[i] |= 0x40; /* the lowest set bit is the mode, and there must be one */
    if ((format >= GL_COMPRESSED_RGBA_ASTC_4x4 && format <= GL_COMPRESSED_RGBA_ASTC_12x12) ||
        (format >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 && format <= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12))
        for (size_t i = 0; i < size; i += 16) {
            /* A 4x4 grid of 2-bit weights, one partition, direct RGBA end points. */
            bytes[i] = 0x42;
            bytes[i + 1] = 0x80;
            bytes[i + 2] |= 1;
        }
    return bytes;
}

#endif
