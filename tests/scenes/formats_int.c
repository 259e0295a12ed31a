/* Every signed integer format, shown bit for bit. */
#define SCENE_ES 30
#include "scene_formats.h"

static Format formats[] = {
    {GL_R8I, GL_RED_INTEGER, GL_BYTE, SHOW_INT, NULL, 0},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE, SHOW_INT, NULL, 0},
    {GL_RGB8I, GL_RGB_INTEGER, GL_BYTE, SHOW_INT, NULL, 0},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, SHOW_INT, NULL, 0},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT, SHOW_INT, NULL, 0},
    {GL_RG16I, GL_RG_INTEGER, GL_SHORT, SHOW_INT, NULL, 0},
    {GL_RGB16I, GL_RGB_INTEGER, GL_SHORT, SHOW_INT, NULL, 0},
    {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, SHOW_INT, NULL, 0},
    {GL_R32I, GL_RED_INTEGER, GL_INT, SHOW_INT, NULL, 0},
    {GL_RG32I, GL_RG_INTEGER, GL_INT, SHOW_INT, NULL, 0},
    {GL_RGB32I, GL_RGB_INTEGER, GL_INT, SHOW_INT, NULL, 0},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, SHOW_INT, NULL, 0},
};

static void setup(void)
{
    formats_create(formats, COUNT(formats));
}

static void frame(int n)
{
    formats_draw(formats, COUNT(formats), n);
}
