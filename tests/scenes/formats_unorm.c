/* Unsigned normalized formats, packed ones and sRGB included, uploaded before the frames that sample them. */
#define SCENE_ES 30
#include "scene_formats.h"

static Format formats[] = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, SHOW_COLOUR, NULL, 0},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, SHOW_COLOUR, NULL, 0},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, SHOW_COLOUR, NULL, 0},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_COLOUR, NULL, 0},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, SHOW_COLOUR, NULL, 0},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, SHOW_FLOAT_BITS, NULL, 0},
    {GL_SRGB8, GL_RGB, GL_UNSIGNED_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, SHOW_FLOAT_BITS, NULL, 0},
    {GL_SR8_EXT, GL_RED, GL_UNSIGNED_BYTE, SHOW_FLOAT_BITS, "GL_EXT_texture_sRGB_R8", 0},
    {GL_SRG8_EXT, GL_RG, GL_UNSIGNED_BYTE, SHOW_FLOAT_BITS, "GL_EXT_texture_sRGB_RG8", 0},
};

static void setup(void)
{
    formats_create(formats, COUNT(formats));
}

static void frame(int n)
{
    formats_draw(formats, COUNT(formats), n);
}
