/* Every core OpenGL ES 2.0 texture format, with rows padded to the default alignment, and one row rewritten in each
 * frame. */
#define SCENE_ES 20
#include "scene_texels.h"

static const struct {
    GLenum format, type;
} formats[] = {
    {GL_LUMINANCE, GL_UNSIGNED_BYTE},     {GL_ALPHA, GL_UNSIGNED_BYTE},         {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
    {GL_RGB, GL_UNSIGNED_BYTE},           {GL_RGBA, GL_UNSIGNED_BYTE},          {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4}, {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1},
};
static GLuint textures[COUNT(formats)];

static void setup(void)
{
    new_program(QUAD_VS100, RGBA_FS100);
    new_quad();
    for (int i = 0; i < COUNT(formats); i++) {
        /* The last row has no padding. */
        size_t row = 7 * texel_size(formats[i].format, formats[i].type), stride = (row + 3) / 4 * 4;
        textures[i] = new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i].format, 7, 9, 0, formats[i].format, formats[i].type,
                     exact_noise(8 * stride + row, i));
    }
}

static void frame(int n)
{
    clear();
    for (int i = 0; i < COUNT(formats); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 1, n, 5, 1, formats[i].format, formats[i].type,
                        noise_texels(formats[i].format, formats[i].type, 5, 10 + n));
        draw_tile(i, 3);
    }
}
