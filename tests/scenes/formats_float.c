/* Half, full, packed and shared-exponent float formats, shown bit for bit. */
#define SCENE_ES 30
#include "scene_formats.h"

static Format formats[] = {
    {GL_R16F, GL_RED, GL_HALF_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGB16F, GL_RGB, GL_HALF_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_R32F, GL_RED, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RG32F, GL_RG, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGB32F, GL_RGB, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGBA16F, GL_RGBA, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, SHOW_FLOAT_BITS, NULL, 0},
    {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, SHOW_FLOAT_BITS, NULL, 0},
    {GL_RGB9_E5, GL_RGB, GL_HALF_FLOAT, SHOW_FLOAT_BITS, NULL, 0},
};

static void setup(void)
{
    formats_create(formats, COUNT(formats));
}

static void frame(int n)
{
    formats_draw(formats, COUNT(formats), n);
}
