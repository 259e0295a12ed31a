/* Draw and read buffers, buffer clears, depth-stencil and flipped blits, and invalidation of contents that are not used
 * again. */
#define SCENE_ES 31
#include "scene.h"

static GLuint painter, kept;

static void setup(void)
{
    painter = new_painter();
    new_quad();
    kept = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    complete();
    clear_all();
    glStencilFunc(GL_NOTEQUAL, 3, 0xff);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
}

static void clear_strip(int n)
{
    GLfloat colour[4];
    noise_floats(colour, 4, n);
    glEnable(GL_SCISSOR_TEST);
    glScissor(10 * n, 0, 7, SIZE);
    glClearBufferfv(GL_COLOR, 1, colour);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5f, n);
    glScissor(0, 10 * n, SIZE, 3);
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){0.25f});
    glScissor(0, 10 * n + 5, SIZE, 2);
    glClearBufferiv(GL_STENCIL, 0, (const GLint[]){3});
    glDisable(GL_SCISSOR_TEST);
}

/* Paints in a framebuffer that starts as a copy of the kept one. */
static void paint_over_copy(int n)
{
    GLuint brief = new_framebuffer(), colour = new_texture(GL_TEXTURE_2D_ARRAY);
    GLuint depth = attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIZE, SIZE, 2);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour, 0, 1);
    glDrawBuffers(1, (const GLenum[]){GL_COLOR_ATTACHMENT0});
    glBindFramebuffer(GL_READ_FRAMEBUFFER, kept);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
    use_painter(painter, n, 0);
    draw_rect(2, 2, 60, 60);
    glInvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, 1, (const GLenum[]){GL_DEPTH_STENCIL_ATTACHMENT});
    glInvalidateSubFramebuffer(GL_DRAW_FRAMEBUFFER, 1, (const GLenum[]){GL_COLOR_ATTACHMENT0}, 0, 60, SIZE, 4);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, brief);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, 56, SIZE, SIZE, 0, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glDeleteFramebuffers(1, &brief);
    glDeleteRenderbuffers(1, &depth);
    glDeleteTextures(1, &colour);
}

static void frame(int n)
{
    clear_strip(n);
    paint_over_copy(n);
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 2, (const GLenum[]){GL_DEPTH, GL_STENCIL});
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, kept);
}
