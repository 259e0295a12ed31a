/* A renderbuffer is shown as a texture, through an EGLImage that is destroyed before the first frame. Each frame
 * renders one row of it and keeps the rest. Needs no display. */
#include "egl_image.h"

int main(void)
{
    const struct rect whole = {0, 0, TEXTURE_SIDE, TEXTURE_SIDE};
    struct stage stage = stage_default();
    GLuint renderbuffer, framebuffer;

    need_egl_extension(stage.display, "EGL_KHR_gl_renderbuffer_image");
    need_gl_extension("GL_OES_rgb8_rgba8");
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8_OES, TEXTURE_SIDE, TEXTURE_SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    struct painter painter = painter_create(1);
    draw_quad(whole);

    EGLImageKHR image = image_of_object(&stage, EGL_GL_RENDERBUFFER_KHR, renderbuffer);
    GLuint view = texture_of_image(GL_TEXTURE_2D, image);
    image_destroy(&stage, image);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        painter_bind(&painter);
        painter_advance(&painter, frame);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, frame, TEXTURE_SIDE, 1);
        draw_quad(whole);
        glDisable(GL_SCISSOR_TEST);
        glFinish();

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, view);
        draw_quad(stage.area);
        pattern_check(&painter.pattern, stage.area);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
