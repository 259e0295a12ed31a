/* What a tool must not disturb on OpenGL ES 2.0: fresh names, bindings, errno, the EGL error and a pending GL error. */
#define SCENE_ES 20
#define SCENE_OWN_ERRORS
#include "scene.h"
#include <errno.h>

static const GLenum watched[] = {
    GL_ACTIVE_TEXTURE,
    GL_TEXTURE_BINDING_2D,
    GL_TEXTURE_BINDING_CUBE_MAP,
    GL_ARRAY_BUFFER_BINDING,
    GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_FRAMEBUFFER_BINDING,
    GL_RENDERBUFFER_BINDING,
    GL_CURRENT_PROGRAM,
    GL_PACK_ALIGNMENT,
    GL_UNPACK_ALIGNMENT,
    GL_VIEWPORT,
    GL_SCISSOR_BOX,
    GL_SCISSOR_TEST,
    GL_BLEND,
    GL_DEPTH_TEST,
    GL_STENCIL_TEST,
    GL_CULL_FACE,
    GL_DITHER,
    GL_COLOR_WRITEMASK,
};
static GLint before_swap[COUNT(watched)][4];
static GLuint framebuffer, newest_texture, newest_program;

static void setup(void)
{
    newest_program = new_program(QUAD_VS100, TEXTURE_FS100);
    glUniform1i(uniform(newest_program, "tex"), 3);
    new_quad();
    glActiveTexture(GL_TEXTURE3);
    framebuffer = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565, 0);
    clear();
    newest_texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 8, 8, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, exact_noise(64, 1));
    glPixelStorei(GL_PACK_ALIGNMENT, 2);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIZE, SIZE + 1);
}

static void check_undisturbed(int n)
{
    for (int i = 0; i < COUNT(watched); i++) {
        GLint now[4] = {0};
        glGetIntegerv(watched[i], now);
        CHECK(memcmp(now, before_swap[i], sizeof now) == 0, "frame %d: state 0x%x changed", n, watched[i]);
    }
    EXPECT(glGetError() == GL_INVALID_ENUM);
}

static void frame(int n)
{
    if (n > 0)
        check_undisturbed(n);
    EXPECT(!eglSwapInterval(EGL_NO_DISPLAY, 1));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear();
    draw_rect(4 * n, 8, 40, 40);
    EXPECT(eglGetError() == EGL_BAD_DISPLAY);

    errno = EDOM;
    glBindTexture(GL_TEXTURE_2D, newest_texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    EXPECT(errno == EDOM);
    for (GLuint ahead = 1; ahead <= 16; ahead++)
        EXPECT(!glIsTexture(newest_texture + ahead) && !glIsFramebuffer(framebuffer + ahead) &&
               !glIsProgram(newest_program + 2 + ahead));

    for (int i = 0; i < COUNT(watched); i++)
        glGetIntegerv(watched[i], before_swap[i]);
    no_error("before the deliberate one");
    glEnable(GL_TEXTURE_2D);
}
