#include "replay/image/picture.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/gl/image/formats.h"
#include "common/base/output/output_file.h"

__attribute__((unused)) static unsigned char *deflate_fast(unsigned char *data, int size, int *packed_size,
                                                           int unused_quality)
{
    (void)unused_quality;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    unsigned char *packed = memory_resize(NULL, room);
    *packed_size = compressor ? (int)libdeflate_zlib_compress(compressor, data, size, packed, room) : 0;
    libdeflate_free_compressor(compressor);
    return packed;
}

#define STBIW_ZLIB_COMPRESS deflate_fast
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, size)
#define STBI_WRITE_NO_STDIO
#ifndef __clang_analyzer__ /* it is not ours to lint */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image_write.h>
#include <stdio.h>

/* Depth short of the far plane stays this dark, so that it stands out from it. */
#define LIGHTEST_DEPTH 0.9

uint8_t shade_byte(double value)
{
    return !(value > 0) ? 0 : value >= 1 ? UINT8_MAX : (uint8_t)lround(value * UINT8_MAX);
}

static void find_range(struct picture *picture, const struct pixels *pixels)
{
    bool is_depth = pixels->format == GL_DEPTH_COMPONENT;
    picture->low = is_depth;
    picture->high = 0;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        double value[4];
        pixels_get(pixels, i, value);
        if (is_depth && value[0] >= 1)
            continue;
        picture->low = value[0] < picture->low ? value[0] : picture->low;
        picture->high = value[0] > picture->high ? value[0] : picture->high;
    }
    if (picture->high < picture->low)
        picture->high = picture->low;
}

static void convert_pixel(const struct picture *picture, const struct pixels *pixels, size_t index, uint8_t *out)
{
    double value[4], span = picture->high - picture->low;
    pixels_get(pixels, index, value);
    if (pixel_channels(pixels->format) == 1) {
        double shade = span > 0 ? (value[0] - picture->low) / span : 0;
        if (pixels->format == GL_DEPTH_COMPONENT)
            shade = value[0] >= 1 ? 1 : shade * LIGHTEST_DEPTH;
        out[0] = out[1] = out[2] = shade_byte(shade);
        out[3] = UINT8_MAX;
        return;
    }
    for (int c = 0; c < 4; c++)
        out[c] = shade_byte(gl_format_is_integer(pixels->format) ? value[c] / UINT8_MAX : value[c]);
}

void picture_from_pixels(struct picture *picture, const struct pixels *pixels, bool keep_alpha)
{
    size_t width = pixels->width, height = pixels->height;
    *picture = (struct picture){pixels->width, pixels->height, memory_resize(NULL, width * height * 4), 0, 1};
    if (pixel_channels(pixels->format) == 1)
        find_range(picture, pixels);
    for (size_t y = 0; y < height; y++) {
        uint8_t *row = picture->rgba + (height - 1 - y) * width * 4;
        if (pixels->format == GL_RGBA && pixels->type == GL_UNSIGNED_BYTE)
            memcpy(row, (const uint8_t *)pixels->data + y * width * 4, width * 4);
        else
            for (size_t x = 0; x < width; x++)
                convert_pixel(picture, pixels, y * width + x, row + x * 4);
        for (size_t x = 0; !keep_alpha && x < width; x++)
            row[x * 4 + 3] = UINT8_MAX;
    }
}

void picture_finish(struct picture *picture)
{
    free(picture->rgba);
    picture->rgba = NULL;
}

void picture_shrink(const struct picture *picture, int width, int height, struct picture *out)
{
    *out = (struct picture){width, height, memory_zeroed((size_t)width * height * 4), picture->low, picture->high};
    for (int64_t y = 0; y < height; y++) {
        for (int64_t x = 0; x < width; x++) {
            int64_t left = x * picture->width / width, right = (x + 1) * picture->width / width;
            int64_t top = y * picture->height / height, bottom = (y + 1) * picture->height / height;
            uint64_t sums[4] = {0}, count = 0;
            for (int64_t v = top; v < bottom || v == top; v++)
                for (int64_t u = left; u < right || u == left; u++, count++)
                    for (int c = 0; c < 4; c++)
                        sums[c] += picture->rgba[(v * picture->width + u) * 4 + c];
            for (int c = 0; c < 4; c++)
                out->rgba[(y * width + x) * 4 + c] = sums[c] / count;
        }
    }
}

void picture_fit(struct picture *picture, uint64_t size)
{
    uint64_t longest = MAX(picture->width, picture->height);
    if (longest <= size)
        return;
    struct picture small;
    picture_shrink(picture, (int)(picture->width * size / longest) ?: 1, (int)(picture->height * size / longest) ?: 1,
                   &small);
    picture_finish(picture);
    *picture = small;
}

static void append(void *png, void *data, int size)
{
    bytes_append(png, data, size);
}

__attribute__((constructor)) static void choose_png_filter(void)
{
    stbi_write_force_png_filter = 2; /* "up": trying all five on each row costs more than it saves */
}

/* Our PNG files end with an empty chunk of our own, and then IEND. The capital P in its name makes it "unsafe to
 * copy", so that a program that edits the picture must drop it. Each chunk is a length, a name and a CRC. */
enum { EMPTY_CHUNK_SIZE = 12 };
static const char png_end[2 * EMPTY_CHUNK_SIZE + 1] = "\0\0\0\0glSP\x3c\x85\x7d\x81"
                                                      "\0\0\0\0IEND\xae\x42\x60\x82";

bool png_file_is_ours(const char *path)
{
    char end[sizeof png_end - 1];
    FILE *file = fopen(path, "rbe");
    bool is_ours = file && fseek(file, -(long)sizeof end, SEEK_END) == 0 && fread(end, sizeof end, 1, file) == 1 &&
                   memcmp(end, png_end, sizeof end) == 0;
    if (file)
        fclose(file);
    return is_ours;
}

void picture_encode_png(const struct picture *picture, struct bytes *png)
{
    if (!stbi_write_png_to_func(append, png, picture->width, picture->height, 4, picture->rgba, 0))
        return;
    png->size -= EMPTY_CHUNK_SIZE;
    bytes_append(png, png_end, sizeof png_end - 1);
}

bool picture_write_png(const struct picture *picture, const char *path, struct error *error)
{
    AUTO_FREE struct bytes png = {0};
    picture_encode_png(picture, &png);
    return output_file_write(path, MEDIA_PNG, png.data, png.size, 0, error);
}
