/* Signed normalized and 16-bit normalized formats, several of which cannot be rendered to. */
#define SCENE_ES 31
#include "scene_formats.h"

static Format formats[] = {
    {GL_R8_SNORM, GL_RED, GL_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RG8_SNORM, GL_RG, GL_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGB8_SNORM, GL_RGB, GL_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_R16_EXT, GL_RED, GL_UNSIGNED_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RG16_EXT, GL_RG, GL_UNSIGNED_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RGB16_EXT, GL_RGB, GL_UNSIGNED_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RGBA16_EXT, GL_RGBA, GL_UNSIGNED_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_R16_SNORM_EXT, GL_RED, GL_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RG16_SNORM_EXT, GL_RG, GL_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RGB16_SNORM_EXT, GL_RGB, GL_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
    {GL_RGBA16_SNORM_EXT, GL_RGBA, GL_SHORT, SHOW_FLOAT_BITS, "GL_EXT_texture_norm16", 0},
};

static void setup(void)
{
    formats_create(formats, COUNT(formats));
}

static void frame(int n)
{
    formats_draw(formats, COUNT(formats), n);
}
