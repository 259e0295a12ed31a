/* The S3TC formats, linear and sRGB. */
#define SCENE_ES 30
#include "scene_compressed.h"

static Compressed formats[] = {
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 8, 0},         {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 4, 4, 8, 0},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, 4, 4, 8, 0},        {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 4, 4, 8, 0},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 4, 4, 16, 0},       {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, 4, 4, 16, 0}, {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 4, 4, 16, 0},
};

static void setup(void)
{
    need_extension("GL_EXT_texture_compression_s3tc");
    need_extension("GL_EXT_texture_compression_s3tc_srgb");
    compressed_create(formats, COUNT(formats));
}

static void frame(int n)
{
    compressed_draw(formats, COUNT(formats), n);
}
