#include "common/gl/image/pixels.h"

#include <stdlib.h>
#include <string.h>

#include "common/gl/image/formats.h"

/* Where a packed type keeps each channel. */
struct packing {
    uint8_t shift[4], bits[4];
};

static const struct packing *packing_of(GLenum type)
{
    static const struct packing rgb565 = {{11, 5, 0}, {5, 6, 5}}, rgba4 = {{12, 8, 4, 0}, {4, 4, 4, 4}},
                                rgb5_a1 = {{11, 6, 1, 0}, {5, 5, 5, 1}}, rgb10_a2 = {{0, 10, 20, 30}, {10, 10, 10, 2}};
    switch (type) {
    case GL_UNSIGNED_SHORT_5_6_5:
        return &rgb565;
    case GL_UNSIGNED_SHORT_4_4_4_4:
        return &rgba4;
    case GL_UNSIGNED_SHORT_5_5_5_1:
        return &rgb5_a1;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return &rgb10_a2;
    default:
        return NULL;
    }
}

/* Which of red, green, blue and alpha a format's channel is. */
static int channel_meaning(GLenum format, int channel)
{
    if (format == GL_ALPHA || (format == GL_LUMINANCE_ALPHA && channel == 1))
        return 3;
    return (format == GL_BGRA_EXT || format == GL_BGR_EXT) && channel < 3 ? 2 - channel : channel;
}

static bool is_normalized(GLenum format)
{
    return !gl_format_is_integer(format) && format != GL_STENCIL_INDEX;
}

static double type_maximum(GLenum type)
{
    switch (type) {
    case GL_UNSIGNED_BYTE:
        return UINT8_MAX;
    case GL_BYTE:
        return INT8_MAX;
    case GL_UNSIGNED_SHORT:
        return UINT16_MAX;
    case GL_SHORT:
        return INT16_MAX;
    case GL_UNSIGNED_INT:
        return UINT32_MAX;
    case GL_INT:
        return INT32_MAX;
    default:
        return 1;
    }
}

union float_bits {
    float value;
    uint32_t bits;
};

static float from_half(uint16_t half)
{
    union float_bits f = {.bits = (half & 0x7fffu) << 13};
    if ((half & 0x7c00) == 0x7c00)
        f.bits |= 0x7f800000;
    else if (half & 0x7c00)
        f.bits += (127 - 15) << 23;
    else
        f.value = (float)(half & 0x3ff) * 0x1p-24f;
    return half & 0x8000 ? -f.value : f.value;
}

/* Truncates, which is exact for values that came from half floats. */
static uint16_t to_half(float value)
{
    union float_bits f = {.value = value};
    uint16_t sign = f.bits >> 16 & 0x8000;
    f.bits &= 0x7fffffff;
    if (f.bits > 0x7f800000)
        return sign | 0x7e00 | (f.bits >> 13 & 0x3ff);
    if (f.value >= 0x1p16f)
        return sign | 0x7c00;
    return sign | (f.value < 0x1p-14f ? (uint16_t)(f.value * 0x1p24f) : (f.bits - ((127 - 15) << 23)) >> 13);
}

static double load(const void *data, size_t index, GLenum type)
{
    switch (type) {
    case GL_UNSIGNED_BYTE:
        return ((const uint8_t *)data)[index];
    case GL_BYTE:
        return ((const int8_t *)data)[index];
    case GL_UNSIGNED_SHORT:
        return ((const uint16_t *)data)[index];
    case GL_SHORT:
        return ((const int16_t *)data)[index];
    case GL_UNSIGNED_INT:
        return ((const uint32_t *)data)[index];
    case GL_INT:
        return ((const int32_t *)data)[index];
    case GL_FLOAT:
        return ((const float *)data)[index];
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return from_half(((const uint16_t *)data)[index]);
    default:
        return 0;
    }
}

static int64_t rounded(double value)
{
    return value > -0x1p62 && value < 0x1p62 ? (int64_t)(value + (value < 0 ? -0.5 : 0.5)) : 0;
}

static void store(void *data, size_t index, GLenum type, double value)
{
    if (type == GL_FLOAT)
        ((float *)data)[index] = (float)value;
    else if (type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES)
        ((uint16_t *)data)[index] = to_half((float)value);
    else if (type == GL_UNSIGNED_BYTE || type == GL_BYTE)
        ((uint8_t *)data)[index] = (uint8_t)rounded(value);
    else if (type == GL_UNSIGNED_SHORT || type == GL_SHORT)
        ((uint16_t *)data)[index] = (uint16_t)rounded(value);
    else
        ((uint32_t *)data)[index] = (uint32_t)rounded(value);
}

static GLenum word_type(GLenum packed)
{
    return packed == GL_UNSIGNED_INT_2_10_10_10_REV ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT;
}

bool pixels_init(struct pixels *pixels, int width, int height, GLenum format, GLenum type)
{
    *pixels = (struct pixels){width, height, format, type, NULL};
    if (width >= 0 && height >= 0 && pixel_size(format, type))
        pixels->data = calloc((size_t)width * height + 1, pixel_size(format, type));
    return pixels->data;
}

void pixels_finish(struct pixels *pixels)
{
    free(pixels->data);
    pixels->data = NULL;
}

size_t pixels_size(const struct pixels *pixels)
{
    return (size_t)pixels->width * pixels->height * pixel_size(pixels->format, pixels->type);
}

void pixels_get(const struct pixels *pixels, size_t index, double rgba[4])
{
    const struct packing *packing = packing_of(pixels->type);
    int channels = pixel_channels(pixels->format);
    rgba[0] = rgba[1] = rgba[2] = 0;
    rgba[3] = 1;
    for (int c = 0; c < channels; c++) {
        double value, maximum;
        if (packing) {
            uint32_t mask = (1u << packing->bits[c]) - 1;
            value = (uint32_t)load(pixels->data, index, word_type(pixels->type)) >> packing->shift[c] & mask;
            maximum = mask;
        } else {
            value = load(pixels->data, index * channels + c, pixels->type);
            maximum = type_maximum(pixels->type);
        }
        rgba[channel_meaning(pixels->format, c)] = is_normalized(pixels->format) ? value / maximum : value;
    }
}

static void put(void *out, size_t index, GLenum format, GLenum type, const double rgba[4])
{
    const struct packing *packing = packing_of(type);
    int channels = pixel_channels(format);
    uint32_t word = 0;
    for (int c = 0; c < channels; c++) {
        double maximum = packing ? (1u << packing->bits[c]) - 1 : type_maximum(type);
        double value = rgba[channel_meaning(format, c)] * (is_normalized(format) ? maximum : 1);
        if (packing)
            word |= (uint32_t)rounded(value) << packing->shift[c];
        else
            store(out, index * channels + c, type, value);
    }
    if (packing)
        store(out, index, word_type(type), word);
}

/* From four channels to some of them, in the same type. */
static void pick_channels(const struct pixels *pixels, GLenum format, uint8_t *out)
{
    size_t size = pixel_size(GL_RED, pixels->type), count = (size_t)pixels->width * pixels->height;
    int channels = pixel_channels(format);
    for (int c = 0; c < channels; c++) {
        const uint8_t *from = (const uint8_t *)pixels->data + channel_meaning(format, c) * size;
        for (size_t byte = 0; byte < size; byte++)
            for (size_t i = 0; i < count; i++)
                out[(i * channels + c) * size + byte] = from[i * 4 * size + byte];
    }
}

void pixels_convert(const struct pixels *pixels, GLenum format, GLenum type, void *out)
{
    if (pixels->type == type && pixels->format == format) {
        memcpy(out, pixels->data, pixels_size(pixels));
    } else if (pixels->type == type && !packing_of(type) &&
               (pixels->format == GL_RGBA || pixels->format == GL_RGBA_INTEGER)) {
        pick_channels(pixels, format, out);
    } else {
        for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
            double rgba[4];
            pixels_get(pixels, i, rgba);
            put(out, i, format, type, rgba);
        }
    }
}

void pixels_reinterpret(struct pixels *pixels, GLenum format, GLenum type)
{
    if (pixel_channels(format) == 1) {
        size_t from = pixel_size(pixels->format, pixels->type), to = pixel_size(format, type);
        for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++)
            memmove((char *)pixels->data + i * to, (char *)pixels->data + i * from, to);
    }
    pixels->format = format;
    pixels->type = type;
}

void pixels_convert_depth(const struct pixels *depth, int bits, const struct pixels *stencil, GLenum type, void *out)
{
    double maximum = (double)(UINT32_MAX >> (32 - bits));
    for (size_t i = 0; i < (size_t)depth->width * depth->height; i++) {
        double value = load(depth->data, i, depth->type);
        uint32_t level = depth->type == GL_FLOAT ? (uint32_t)rounded(value * maximum) : (uint32_t)value >> (32 - bits);
        uint32_t wide = bits == 32 ? level : level << (32 - bits) | level >> (2 * bits - 32);
        float real = (float)(depth->type == GL_FLOAT ? value : level / maximum);
        uint8_t mask = stencil && stencil->data ? ((const uint8_t *)stencil->data)[i] : 0;
        if (type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) {
            ((float *)out)[2 * i] = real;
            ((uint32_t *)out)[2 * i + 1] = mask;
        } else if (type == GL_FLOAT) {
            ((float *)out)[i] = real;
        } else if (type == GL_UNSIGNED_SHORT) {
            ((uint16_t *)out)[i] = wide >> 16;
        } else {
            ((uint32_t *)out)[i] = type == GL_UNSIGNED_INT_24_8 ? (wide & ~0xffu) | mask : wide;
        }
    }
}

/* Without pow(), since the shim does not link libm: x^2.4 is x^2 times the fifth root of x^2. */
static double srgb_to_linear(double value)
{
    if (value <= 0.04045)
        return value / 12.92;
    double x = (value + 0.055) / 1.055, root = 1;
    for (int step = 0; step < 20; step++)
        root = (4 * root + x * x / (root * root * root * root)) / 5;
    return x * x * root;
}

void pixels_encode_srgb(struct pixels *pixels)
{
    double upper_bounds[UINT8_MAX];
    for (int code = 0; code < UINT8_MAX; code++)
        upper_bounds[code] = srgb_to_linear((code + 0.5) / UINT8_MAX);
    float *values = pixels->data;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height * 4; i++) {
        if (i % 4 == 3)
            continue;
        int code = 0;
        for (int bit = 128; bit > 0; bit /= 2)
            if (values[i] > upper_bounds[code + bit - 1])
                code += bit;
        values[i] = (float)code / UINT8_MAX;
    }
}
