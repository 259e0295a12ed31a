/* Every ASTC block size, and two of them in sRGB. */
#define SCENE_ES 32
#include "scene_compressed.h"

static Compressed formats[] = {
    {GL_COMPRESSED_RGBA_ASTC_4x4, 4, 4, 16, 0},         {GL_COMPRESSED_RGBA_ASTC_5x4, 5, 4, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_5x5, 5, 5, 16, 0},         {GL_COMPRESSED_RGBA_ASTC_6x5, 6, 5, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_6x6, 6, 6, 16, 0},         {GL_COMPRESSED_RGBA_ASTC_8x5, 8, 5, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_8x6, 8, 6, 16, 0},         {GL_COMPRESSED_RGBA_ASTC_8x8, 8, 8, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_10x5, 10, 5, 16, 0},       {GL_COMPRESSED_RGBA_ASTC_10x6, 10, 6, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_10x8, 10, 8, 16, 0},       {GL_COMPRESSED_RGBA_ASTC_10x10, 10, 10, 16, 0},
    {GL_COMPRESSED_RGBA_ASTC_12x10, 12, 10, 16, 0},     {GL_COMPRESSED_RGBA_ASTC_12x12, 12, 12, 16, 0},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4, 4, 4, 16, 0}, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6, 10, 6, 16, 0},
};

static void setup(void)
{
    compressed_create(formats, COUNT(formats));
}

static void frame(int n)
{
    compressed_draw(formats, COUNT(formats), n);
}
