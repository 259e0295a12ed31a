/* Depth and stencil rendered in earlier frames into each format of texture and renderbuffer, and a texture left in
 * stencil-sampling mode. */
#define SCENE_ES 32
#include "scene_show.h"

static const struct {
    GLenum format, attachment;
} formats[] = {
    {GL_DEPTH_COMPONENT16, GL_DEPTH_ATTACHMENT},         {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT},        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT}, {GL_STENCIL_INDEX8, GL_STENCIL_ATTACHMENT},
};
enum { FIRST_WITH_STENCIL = 3 };
static GLuint painter, with_texture[COUNT(formats)], with_renderbuffer[COUNT(formats)], textures[COUNT(formats)];

static void setup(void)
{
    painter = new_painter();
    new_quad();
    for (int i = 0; i < COUNT(formats); i++) {
        with_renderbuffer[i] = new_framebuffer();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        attach_renderbuffer(formats[i].attachment, formats[i].format, 0);
        complete();
        clear_all();

        with_texture[i] = new_framebuffer();
        textures[i] = new_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, formats[i].format, SIZE, SIZE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, formats[i].attachment, GL_TEXTURE_2D, textures[i], 0);
        if (formats[i].attachment == GL_DEPTH_STENCIL_ATTACHMENT)
            glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
        complete();
        clear_all();
    }
    glStencilOp(GL_KEEP, GL_INVERT, GL_REPLACE);
}

static void frame(int n)
{
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_LEQUAL, 200 - 37 * n, n ? 0x0f : 0);
    for (int i = 0; i < 2 * COUNT(formats); i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i % 2 ? with_texture[i / 2] : with_renderbuffer[i / 2]);
        paint_step(painter, n + i);
        paint_step(painter, n + i + 3);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear();
    for (int i = 0; i < COUNT(formats); i++) {
        blit_tile(with_renderbuffer[i], i, 4);
        show_tile(GL_TEXTURE_2D, textures[i], i < FIRST_WITH_STENCIL ? SHOW_FLOAT_BITS : SHOW_UINT, 1, 8 + i);
    }
}
