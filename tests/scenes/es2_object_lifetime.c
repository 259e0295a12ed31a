/* A buffer, texture, renderbuffer and framebuffer made, asked about, drawn with and deleted within each frame. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter, show;

static void setup(void)
{
    painter = new_painter();
    show = new_program(QUAD_VS100, TEXTURE_FS100);
}

static void set_and_check_parameters(void)
{
    static const GLint mirrored = GL_MIRRORED_REPEAT;
    static const GLfloat linear = GL_LINEAR;
    GLint wrap = 0;
    GLfloat filter = 0;
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &mirrored);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &linear);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    EXPECT(wrap == mirrored && filter == linear);
}

static void frame(int n)
{
    GLuint buffer = new_quad(), framebuffer = new_framebuffer(), texture = attach_texture(GL_COLOR_ATTACHMENT0);
    GLuint depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
    complete();
    set_and_check_parameters();

    GLint size = 0, width = 0, attached = 0;
    glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &width);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                                          &attached);
    EXPECT(size == 32 && width == SIZE && (GLuint)attached == texture);
    EXPECT(glIsBuffer(buffer) && glIsFramebuffer(framebuffer) && glIsTexture(texture) && glIsRenderbuffer(depth));
    EXPECT(strncmp((const char *)glGetString(GL_VERSION), "OpenGL ES", 9) == 0);

    clear_all();
    glEnable(GL_DEPTH_TEST);
    for (int i = 0; i < 4; i++)
        paint_step(painter, n + i);
    glDisable(GL_DEPTH_TEST);

    /* Deleting the bound framebuffer binds the surface. */
    glDeleteFramebuffers(1, &framebuffer);
    clear();
    glUseProgram(show);
    draw_rect(4, 4, 50, 55);
    glDeleteRenderbuffers(1, &depth);
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    EXPECT(!glIsBuffer(buffer) && !glIsFramebuffer(framebuffer) && !glIsTexture(texture) && !glIsRenderbuffer(depth));
}
