/* Attachments with implicit multisampling, left from the frame before and made again, but not drawn to: that crashes
 * zink on lavapipe 22.3. */
#define SCENE_ES 20
#include "scene.h"

static GLuint framebuffer, texture;

static void attach(void)
{
    EXT(glFramebufferTexture2DMultisampleEXT)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0, 4);
    EXT(glRenderbufferStorageMultisampleEXT)(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, 8, 8);
    complete();
}

static void setup(void)
{
    need_extension("GL_EXT_multisampled_render_to_texture");
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();
    texture = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    framebuffer = new_framebuffer();
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
    attach();
}

static void frame(int n)
{
    GLint samples = 0;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT, &samples);
    EXPECT(samples >= 4);
    attach();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_row(n, 10 + n);
    draw_tile(0, 1);
}
