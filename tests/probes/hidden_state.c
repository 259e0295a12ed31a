/* State that GL's queries do not give back as it was set, or that another call overwrites on the side. The frame is one
 * run of draws between calls that set such state again, so that going back has to restore it. */
#define SCENE_ES 32
#include "../scenes/scene.h"

static GLuint painter;

static void setup(void)
{
    painter = new_painter();
    new_quad();
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, new_buffer(GL_UNIFORM_BUFFER, 16, NULL));
    glBindBuffer(GL_UNIFORM_BUFFER, 0);

    new_texture(GL_TEXTURE_2D);
    noise_image(1);
    glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const GLint[]){1, 1, 1, 1});
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const GLfloat[]){1, 0.5f, 0.25f, 0});
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameterIiv(sampler, GL_TEXTURE_BORDER_COLOR, (const GLint[]){-1, 2, -3, 4});
    glActiveTexture(GL_TEXTURE1);
    new_texture(GL_TEXTURE_2D);
    noise_image(1);
    glBindSampler(1, sampler);

    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
}

static void frame(int n)
{
    glStencilMask(~0u);
    clear_all();
    for (int step = 0; step < 12; step++) {
        glStencilFunc(GL_GEQUAL, 300 + step, ~(unsigned)step);
        glStencilMask(~(0x0fu + step));
        glBlendEquationi(1, step % 2 ? GL_MAX : GL_MIN);
        glBlendEquation(step % 3 ? GL_FUNC_ADD : GL_FUNC_SUBTRACT);
        glColorMaski(1, step % 2, GL_TRUE, GL_FALSE, GL_TRUE);
        paint_step(painter, n + step);
    }
}
