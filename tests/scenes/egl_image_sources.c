/* EGLImages of a renderbuffer and an RGB565 texture, a renderbuffer backed by a texture's image, and an image made
 * within each frame. */
#define SCENE_ES 20
#include "scene_texels.h"

static GLuint painter, show, source_framebuffer, target_framebuffer, textures[3];
static EGLImage target_image;

static GLuint texture_of(EGLImage image)
{
    GLuint texture = new_texture(GL_TEXTURE_2D);
    EXT(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
    return texture;
}

static void setup(void)
{
    need_extension("GL_OES_EGL_image");
    NEED(has_word(eglQueryString(display, EGL_EXTENSIONS), "EGL_KHR_gl_renderbuffer_image"), "renderbuffer images");
    painter = new_painter();
    show = new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();

    source_framebuffer = new_framebuffer();
    textures[0] =
        texture_of(new_image(EGL_GL_RENDERBUFFER, attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES, 0)));
    complete();
    clear();

    GLuint packed = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 8, 8, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, exact_noise(8 * 8 * 2, 1));
    textures[1] = texture_of(new_image(EGL_GL_TEXTURE_2D, packed));

    textures[2] = new_texture(GL_TEXTURE_2D);
    noise_level(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, 7);
    target_framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4, 0);
    target_image = new_image(EGL_GL_TEXTURE_2D, textures[2]);
    EXT(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, target_image);
    complete();
}

static void frame(int n)
{
    glBindFramebuffer(GL_FRAMEBUFFER, source_framebuffer);
    paint_step(painter, n);
    glBindFramebuffer(GL_FRAMEBUFFER, target_framebuffer);
    paint_step(painter, n + 7);
    EXT(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, target_image);
    paint_step(painter, n + 15);
    glFinish();

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(show);
    for (int i = 0; i < COUNT(textures); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        draw_tile(i, 2);
    }

    GLuint brief[2] = {new_texture(GL_TEXTURE_2D)};
    noise_image(20 + n);
    EGLImageKHR image =
        EXT(eglCreateImageKHR)(display, context, EGL_GL_TEXTURE_2D_KHR, (EGLClientBuffer)(uintptr_t)brief[0],
                               (const EGLint[]){EGL_IMAGE_PRESERVED_KHR, EGL_TRUE, EGL_NONE});
    brief[1] = texture_of(image);
    EXPECT(EXT(eglDestroyImageKHR)(display, image));
    draw_tile(3, 2);
    glDeleteTextures(2, brief);
}
