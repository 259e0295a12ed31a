/* The RGTC and BPTC formats. */
#define SCENE_ES 30
#include "scene_compressed.h"

static Compressed formats[] = {
    {GL_COMPRESSED_RED_RGTC1_EXT, 4, 4, 8, 0},
    {GL_COMPRESSED_SIGNED_RED_RGTC1_EXT, 4, 4, 8, 0},
    {GL_COMPRESSED_RED_GREEN_RGTC2_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_RGBA_BPTC_UNORM_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT, 4, 4, 16, 0},
    {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT, 4, 4, 16, 0},
};

static void setup(void)
{
    need_extension("GL_EXT_texture_compression_rgtc");
    need_extension("GL_EXT_texture_compression_bptc");
    compressed_create(formats, COUNT(formats));
}

static void frame(int n)
{
    compressed_draw(formats, COUNT(formats), n);
}
