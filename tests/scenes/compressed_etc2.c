/* Every ETC2 and EAC format, uploaded before the frames that sample them. */
#define SCENE_ES 30
#include "scene_compressed.h"

static Compressed formats[] = {
    {GL_COMPRESSED_R11_EAC, 4, 4, 8, 0},
    {GL_COMPRESSED_SIGNED_R11_EAC, 4, 4, 8, 0},
    {GL_COMPRESSED_RGB8_ETC2, 4, 4, 8, 0},
    {GL_COMPRESSED_SRGB8_ETC2, 4, 4, 8, 0},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 4, 4, 8, 0},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 4, 4, 8, 0},
    {GL_COMPRESSED_RG11_EAC, 4, 4, 16, 0},
    {GL_COMPRESSED_SIGNED_RG11_EAC, 4, 4, 16, 0},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, 4, 4, 16, 0},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 4, 4, 16, 0},
};

static void setup(void)
{
    compressed_create(formats, COUNT(formats));
}

static void frame(int n)
{
    compressed_draw(formats, COUNT(formats), n);
}
