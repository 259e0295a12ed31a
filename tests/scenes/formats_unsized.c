/* Unsized formats on OpenGL ES 3.0: luminance and alpha as bytes and floats, and BGRA. */
#define SCENE_ES 30
#include "scene_formats.h"

static Format formats[] = {
    {GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_LUMINANCE, GL_LUMINANCE, GL_FLOAT, SHOW_FLOAT_BITS, "GL_OES_texture_float", 0},
    {GL_ALPHA, GL_ALPHA, GL_FLOAT, SHOW_FLOAT_BITS, "GL_OES_texture_float", 0},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_FLOAT, SHOW_FLOAT_BITS, "GL_OES_texture_float", 0},
    {GL_LUMINANCE, GL_LUMINANCE, GL_HALF_FLOAT_OES, SHOW_FLOAT_BITS, "GL_OES_texture_half_float", 0},
    {GL_ALPHA, GL_ALPHA, GL_HALF_FLOAT_OES, SHOW_FLOAT_BITS, "GL_OES_texture_half_float", 0},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_HALF_FLOAT_OES, SHOW_FLOAT_BITS, "GL_OES_texture_half_float", 0},
    {GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, SHOW_COLOUR, NULL, 0},
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, SHOW_COLOUR, NULL, 0},
    {GL_BGRA_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE, SHOW_COLOUR, "GL_EXT_texture_format_BGRA8888", 0},
};

static void setup(void)
{
    formats_create(formats, COUNT(formats));
}

static void frame(int n)
{
    formats_draw(formats, COUNT(formats), n);
}
