#include "replay/questions/resources/floats.h"

#include <ctype.h>

#include "common/base/memory.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both kinds of file are little-endian");

const char *texels_channels(const struct texels *texels)
{
    static const char *const by_count[] = {"rgba", "r", "rg", "rgb", "rgba"};
    GLenum format = texels->format.format;
    if (texels->aspect != GL_COLOR)
        return texels->aspect == GL_DEPTH ? "z" : "s";
    return format == GL_ALPHA             ? "a"
           : format == GL_LUMINANCE       ? "l"
           : format == GL_LUMINANCE_ALPHA ? "la"
                                          : by_count[pixel_channels(format)];
}

/* Luminance, depth and stencil are read as red. */
static int place_of(char channel)
{
    return channel == 'g' ? 1 : channel == 'b' ? 2 : channel == 'a' ? 3 : 0;
}

/* Depth is read in 32 bits whatever it has, and drivers fill the rest in their own ways. */
static double depth_at(const struct texels *texels, size_t index)
{
    int unused_bits = 32 - texels->format.depth_bits;
    return (double)(((const uint32_t *)texels->pixels.data)[index] >> unused_bits) / (UINT32_MAX >> unused_bits);
}

void texels_get(const struct texels *texels, size_t index, double values[4])
{
    double rgba[4];
    pixels_get(&texels->pixels, index, rgba);
    if (texels->aspect == GL_DEPTH && texels->pixels.type == GL_UNSIGNED_INT)
        rgba[0] = depth_at(texels, index);
    for (const char *channel = texels_channels(texels); *channel; channel++)
        *values++ = rgba[place_of(*channel)];
}

/* GL_FLOAT, GL_INT or GL_UNSIGNED_INT; or 0 where only a double holds it. */
static GLenum holding_type(const struct texels *texels)
{
    const struct pixels *pixels = &texels->pixels;
    if (texels->aspect == GL_STENCIL || gl_format_is_integer(pixels->format))
        return pixels->type == GL_INT ? GL_INT : GL_UNSIGNED_INT;
    return texels->aspect == GL_DEPTH && pixels->type != GL_FLOAT && texels->format.depth_bits > 24 ? 0 : GL_FLOAT;
}

static void append_value(const struct texels *texels, size_t index, int channel, GLenum type, struct bytes *out)
{
    const struct pixels *pixels = &texels->pixels;
    double values[4] = {0};
    /* By way of a double, a NaN could lose its bits. */
    if (type == GL_FLOAT && pixels->type == GL_FLOAT) {
        size_t at = index * pixel_channels(pixels->format) + place_of(texels_channels(texels)[channel]);
        bytes_append(out, (const float *)pixels->data + at, sizeof(float));
        return;
    }
    texels_get(texels, index, values);
    if (type == GL_FLOAT)
        bytes_append(out, &(float){(float)values[channel]}, sizeof(float));
    else if (type)
        bytes_append(out, &(uint32_t){(uint32_t)(int64_t)values[channel]}, sizeof(uint32_t));
    else
        bytes_append(out, &values[channel], sizeof(double));
}

void texels_write_npy(const struct texels *texels, struct bytes *out)
{
    enum { HEADER_SIZE = 128 };
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - 10, 0};
    int width = texels->pixels.width, height = texels->pixels.height, channels = (int)strlen(texels_channels(texels));
    GLenum type = holding_type(texels);
    bytes_append(out, start, sizeof start);
    bytes_printf(out, "{'descr': '<%s', 'fortran_order': False, 'shape': (%d, %d, %d)}",
                 type == GL_FLOAT ? "f4"
                 : type == GL_INT ? "i4"
                 : type           ? "u4"
                                  : "f8",
                 height, width, channels);
    bytes_printf(out, "%*s\n", HEADER_SIZE - 1 - (int)out->size, "");
    for (int y = height - 1; y >= 0; y--)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                append_value(texels, (size_t)y * width + x, c, type, out);
}

static void append_attribute(struct bytes *out, const char *name, const char *type, const void *value, uint32_t size)
{
    bytes_append_string(out, name);
    bytes_append_string(out, type);
    bytes_append(out, &size, sizeof size);
    bytes_append(out, value, size);
}

/* OpenEXR orders channels alphabetically, which is the reverse of each list that texels_channels gives. */
static void append_exr_header(const struct texels *texels, GLenum type, struct bytes *out)
{
    enum { MAGIC = 20000630, VERSION = 2, EXR_UINT = 0, EXR_FLOAT = 2 };
    const char *channels = texels_channels(texels);
    const int32_t window[] = {0, 0, texels->pixels.width - 1, texels->pixels.height - 1};
    const int32_t traits[] = {type == GL_FLOAT ? EXR_FLOAT : EXR_UINT, 0, 1, 1};
    AUTO_FREE struct bytes list = {0};
    for (size_t c = strlen(channels); c-- > 0;) {
        bytes_append_string(&list, (char[]){channels[c] == 'l' ? 'Y' : (char)toupper(channels[c]), 0});
        bytes_append(&list, traits, sizeof traits);
    }
    bytes_append_string(&list, "");
    bytes_append(out, (int32_t[]){MAGIC, VERSION}, 2 * sizeof(int32_t));
    append_attribute(out, "channels", "chlist", list.data, list.size);
    append_attribute(out, "compression", "compression", &(uint8_t){0}, 1);
    append_attribute(out, "dataWindow", "box2i", window, sizeof window);
    append_attribute(out, "displayWindow", "box2i", window, sizeof window);
    append_attribute(out, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    append_attribute(out, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    append_attribute(out, "screenWindowCenter", "v2f", (float[]){0, 0}, 2 * sizeof(float));
    append_attribute(out, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    bytes_append_string(out, "");
}

bool texels_write_exr(const struct texels *texels, struct bytes *out, struct error *error)
{
    int width = texels->pixels.width, height = texels->pixels.height, channels = (int)strlen(texels_channels(texels));
    GLenum type = holding_type(texels);
    if (!type || (type == GL_INT && texels->format.type == GL_INT))
        return fail(error, "OpenEXR has no type that holds these 32-bit values without loss; use --format npy");
    type = type == GL_INT ? GL_FLOAT : type;
    append_exr_header(texels, type, out);
    int32_t row_size = width * channels * (int)sizeof(float);
    uint64_t row_start = out->size + (uint64_t)height * sizeof row_start;
    for (int row = 0; row < height; row++, row_start += 2 * sizeof(int32_t) + row_size)
        bytes_append(out, &row_start, sizeof row_start);
    for (int32_t row = 0; row < height; row++) {
        bytes_append(out, (int32_t[]){row, row_size}, 2 * sizeof(int32_t));
        for (int c = channels - 1; c >= 0; c--)
            for (int x = 0; x < width; x++)
                append_value(texels, (size_t)(height - 1 - row) * width + x, c, type, out);
    }
    return true;
}
