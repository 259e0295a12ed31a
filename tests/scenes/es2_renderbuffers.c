/* Colour, depth, stencil and packed renderbuffers that are cleared once, built on in each frame, and copied out to be
 * shown. */
#define SCENE_ES 20
#include "scene.h"

static const struct {
    GLenum colour, depth, stencil;
} formats[] = {
    {GL_RGB565, GL_DEPTH_COMPONENT16, GL_NONE},
    {GL_RGBA4, GL_NONE, GL_STENCIL_INDEX8},
    {GL_RGB5_A1, GL_DEPTH_COMPONENT24_OES, GL_NONE},
    {GL_RGBA8_OES, GL_DEPTH24_STENCIL8_OES, GL_NONE},
};
static GLuint framebuffers[COUNT(formats)], painter, show;

static void setup(void)
{
    need_extension("GL_OES_depth24");
    need_extension("GL_OES_rgb8_rgba8");
    need_extension("GL_OES_packed_depth_stencil");
    painter = new_painter();
    show = new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();
    new_texture(GL_TEXTURE_2D);
    for (int i = 0; i < COUNT(formats); i++) {
        framebuffers[i] = new_framebuffer();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, formats[i].colour, 0);
        GLuint depth = formats[i].depth ? attach_renderbuffer(GL_DEPTH_ATTACHMENT, formats[i].depth, 0) : 0;
        if (formats[i].depth == GL_DEPTH24_STENCIL8_OES)
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
        if (formats[i].stencil)
            attach_renderbuffer(GL_STENCIL_ATTACHMENT, formats[i].stencil, 0);
        NEED(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "these attachments");
        clear_all();
    }

    /* A pixel takes at most two layers. */
    glStencilFunc(GL_GREATER, 2, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glDisable(GL_DITHER);
}

static void frame(int n)
{
    for (int i = 0; i < COUNT(formats); i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        paint_step(painter, 2 * n + i);
        paint_step(painter, 2 * n + i + 1);
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, SIZE, SIZE, 0);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_STENCIL_TEST);
        glUseProgram(show);
        draw_tile(i, 2);
    }
}
