#include "common/gl/image/formats.h"

#include "common/base/memory.h"

#define COLOR(name, format_, type_)                                       \
    {                                                                     \
        .internal = GL_##name, .format = GL_##format_, .type = GL_##type_ \
    }
#define SRGB(name, format_)                                                                   \
    {                                                                                         \
        .internal = GL_##name, .format = GL_##format_, .type = GL_UNSIGNED_BYTE, .srgb = true \
    }
#define DEPTH(name, format_, type_, depth, stencil)                                               \
    {                                                                                             \
        .internal = GL_##name, .format = GL_##format_, .type = GL_##type_, .depth_bits = (depth), \
        .stencil_bits = (stencil)                                                                 \
    }
#define FAMILY(suffix, kind, type)                                                                             \
    COLOR(R##suffix, RED##kind, type), COLOR(RG##suffix, RG##kind, type), COLOR(RGB##suffix, RGB##kind, type), \
        COLOR(RGBA##suffix, RGBA##kind, type)

/* The 16-bit colour formats are read and uploaded as bytes, since a driver may keep more bits than they ask for. */
static const struct gl_format sized_formats[] = {
    FAMILY(8, , UNSIGNED_BYTE),
    FAMILY(8_SNORM, , BYTE),
    FAMILY(16_EXT, , UNSIGNED_SHORT),
    FAMILY(16_SNORM_EXT, , SHORT),
    FAMILY(16F, , HALF_FLOAT),
    FAMILY(32F, , FLOAT),
    FAMILY(8UI, _INTEGER, UNSIGNED_BYTE),
    FAMILY(8I, _INTEGER, BYTE),
    FAMILY(16UI, _INTEGER, UNSIGNED_SHORT),
    FAMILY(16I, _INTEGER, SHORT),
    FAMILY(32UI, _INTEGER, UNSIGNED_INT),
    FAMILY(32I, _INTEGER, INT),
    COLOR(RGB565, RGB, UNSIGNED_BYTE),
    COLOR(RGBA4, RGBA, UNSIGNED_BYTE),
    COLOR(RGB5_A1, RGBA, UNSIGNED_BYTE),
    COLOR(BGRA8_EXT, BGRA_EXT, UNSIGNED_BYTE),
    COLOR(RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV),
    COLOR(RGB10_EXT, RGB, UNSIGNED_INT_2_10_10_10_REV),
    COLOR(RGB10_A2UI, RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV),
    COLOR(R11F_G11F_B10F, RGB, FLOAT),
    COLOR(RGB9_E5, RGB, FLOAT),
    COLOR(ALPHA8_EXT, ALPHA, UNSIGNED_BYTE),
    COLOR(LUMINANCE8_EXT, LUMINANCE, UNSIGNED_BYTE),
    COLOR(LUMINANCE8_ALPHA8_EXT, LUMINANCE_ALPHA, UNSIGNED_BYTE),
    COLOR(LUMINANCE4_ALPHA4_OES, LUMINANCE_ALPHA, UNSIGNED_BYTE),
    COLOR(ALPHA16F_EXT, ALPHA, HALF_FLOAT_OES),
    COLOR(LUMINANCE16F_EXT, LUMINANCE, HALF_FLOAT_OES),
    COLOR(LUMINANCE_ALPHA16F_EXT, LUMINANCE_ALPHA, HALF_FLOAT_OES),
    COLOR(ALPHA32F_EXT, ALPHA, FLOAT),
    COLOR(LUMINANCE32F_EXT, LUMINANCE, FLOAT),
    COLOR(LUMINANCE_ALPHA32F_EXT, LUMINANCE_ALPHA, FLOAT),
    SRGB(SR8_EXT, RED),
    SRGB(SRG8_EXT, RG),
    SRGB(SRGB8, RGB),
    SRGB(SRGB8_ALPHA8, RGBA),
    DEPTH(DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT, 16, 0),
    DEPTH(DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT, 24, 0),
    DEPTH(DEPTH_COMPONENT32_OES, DEPTH_COMPONENT, UNSIGNED_INT, 32, 0),
    DEPTH(DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT, 32, 0),
    DEPTH(DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8, 24, 8),
    DEPTH(DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV, 32, 8),
    DEPTH(STENCIL_INDEX8, STENCIL_INDEX, UNSIGNED_BYTE, 0, 8),
};

/* Runs of formats with blocks of 4x4 texels. */
static const struct {
    GLenum first, last;
    uint8_t bytes;
} block_formats[] = {
    {GL_ETC1_RGB8_OES, GL_ETC1_RGB8_OES, 8},
    {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SIGNED_R11_EAC, 8},
    {GL_COMPRESSED_RG11_EAC, GL_COMPRESSED_SIGNED_RG11_EAC, 16},
    {GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 16},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 8},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 16},
    {GL_COMPRESSED_RED_RGTC1_EXT, GL_COMPRESSED_SIGNED_RED_RGTC1_EXT, 8},
    {GL_COMPRESSED_RED_GREEN_RGTC2_EXT, GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT, 16},
    {GL_COMPRESSED_RGBA_BPTC_UNORM_EXT, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT, 16},
};

static struct gl_format describe_compressed(GLenum internal)
{
    static const uint8_t astc_blocks[][2] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                             {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    struct gl_format format = {.internal = internal};
    for (size_t i = 0; i < LENGTH(block_formats); i++) {
        if (internal >= block_formats[i].first && internal <= block_formats[i].last) {
            format.block_width = format.block_height = 4;
            format.block_bytes = block_formats[i].bytes;
        }
    }
    GLenum astc = internal - (internal >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4
                                                                              : GL_COMPRESSED_RGBA_ASTC_4x4);
    if (astc < LENGTH(astc_blocks)) {
        format.block_width = astc_blocks[astc][0];
        format.block_height = astc_blocks[astc][1];
        format.block_bytes = 16;
    }
    return format;
}

struct gl_format gl_format_describe(GLenum internal, GLenum format, GLenum type)
{
    for (size_t i = 0; i < LENGTH(sized_formats); i++)
        if (sized_formats[i].internal == internal)
            return sized_formats[i];
    if (!pixel_channels(internal))
        return describe_compressed(internal);

    struct gl_format unsized = {
        .internal = internal,
        .format = format ? format : internal,
        .type = type ? type : GL_UNSIGNED_BYTE,
        .srgb = internal == GL_SRGB_EXT || internal == GL_SRGB_ALPHA_EXT,
    };
    if (internal == GL_DEPTH_COMPONENT)
        unsized.depth_bits = type == GL_UNSIGNED_SHORT ? 16 : 32;
    if (internal == GL_DEPTH_STENCIL) {
        unsized.depth_bits = 24;
        unsized.stencil_bits = 8;
    }
    return unsized;
}

struct gl_format gl_format_for_color(int red, int alpha, bool is_float, bool srgb)
{
    GLenum internal = is_float   ? (red > 16 ? GL_RGBA32F : GL_RGBA16F)
                      : red > 10 ? GL_RGBA16_EXT
                      : red > 8  ? GL_RGB10_A2
                      : srgb     ? GL_SRGB8_ALPHA8
                      : alpha    ? GL_RGBA8
                      : red == 8 ? GL_RGB8
                                 : GL_RGB565;
    return gl_format_describe(internal, 0, 0);
}

struct gl_format gl_format_for_depth_stencil(int depth, int stencil, bool is_float)
{
    GLenum internal = !depth       ? GL_STENCIL_INDEX8
                      : is_float   ? (stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F)
                      : stencil    ? GL_DEPTH24_STENCIL8
                      : depth > 24 ? GL_DEPTH_COMPONENT32_OES
                      : depth > 16 ? GL_DEPTH_COMPONENT24
                                   : GL_DEPTH_COMPONENT16;
    return gl_format_describe(internal, 0, 0);
}

bool gl_format_is_integer(GLenum format)
{
    return format == GL_RED_INTEGER || format == GL_RG_INTEGER || format == GL_RGB_INTEGER || format == GL_RGBA_INTEGER;
}

bool gl_format_is_float_depth(const struct gl_format *format)
{
    return format->internal == GL_DEPTH_COMPONENT32F || format->internal == GL_DEPTH32F_STENCIL8;
}

bool gl_format_is_signed_normalized(const struct gl_format *format)
{
    return (format->type == GL_BYTE || format->type == GL_SHORT) && !gl_format_is_integer(format->format);
}

bool gl_format_fits_bytes(const struct gl_format *format)
{
    if (gl_format_is_integer(format->format) || format->depth_bits || format->stencil_bits)
        return false;
    return format->type == GL_UNSIGNED_BYTE || format->type == GL_UNSIGNED_SHORT_5_6_5 ||
           format->type == GL_UNSIGNED_SHORT_4_4_4_4 || format->type == GL_UNSIGNED_SHORT_5_5_5_1;
}

int pixel_channels(GLenum format)
{
    switch (format) {
    case GL_RED:
    case GL_RED_INTEGER:
    case GL_ALPHA:
    case GL_LUMINANCE:
    case GL_DEPTH_COMPONENT:
    case GL_STENCIL_INDEX:
        return 1;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
    case GL_DEPTH_STENCIL:
        return 2;
    case GL_RGB:
    case GL_RGB_INTEGER:
    case GL_SRGB_EXT:
    case GL_BGR_EXT:
        return 3;
    case GL_RGBA:
    case GL_RGBA_INTEGER:
    case GL_SRGB_ALPHA_EXT:
    case GL_BGRA_EXT:
        return 4;
    default:
        return 0;
    }
}

size_t pixel_size(GLenum format, GLenum type)
{
    size_t channels = pixel_channels(format);
    switch (type) {
    case GL_UNSIGNED_BYTE:
    case GL_BYTE:
        return channels;
    case GL_UNSIGNED_SHORT:
    case GL_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * channels;
    case GL_UNSIGNED_INT:
    case GL_INT:
    case GL_FLOAT:
        return 4 * channels;
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT:
        return 2;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_UNSIGNED_INT_5_9_9_9_REV:
    case GL_UNSIGNED_INT_24_8:
        return 4;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 0;
    }
}

size_t compressed_size(const struct gl_format *format, int width, int height, int depth)
{
    if (!format->block_bytes)
        return 0;
    size_t across = (width + format->block_width - 1) / format->block_width;
    size_t down = (height + format->block_height - 1) / format->block_height;
    return across * down * depth * format->block_bytes;
}
