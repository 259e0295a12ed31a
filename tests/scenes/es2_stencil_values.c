/* Stencil state that GL's queries do not give back as it was set: each frame ends on a framebuffer without stencil
 * bits, to which a reference is clamped, and the masks lie above INT_MAX. All of it is set once. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter, without_stencil;

static void setup(void)
{
    painter = new_painter();
    new_quad();
    without_stencil = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4, 0);
    clear();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear_all();
    glBindFramebuffer(GL_FRAMEBUFFER, without_stencil);

    glEnable(GL_STENCIL_TEST);
    glClearStencil(0x1a5);
    glStencilFunc(GL_EQUAL, 0x23, ~0x8fu);
    glStencilFuncSeparate(GL_BACK, GL_NOTEQUAL, 0x70, ~0x0fu);
    glStencilMask(~0x8fu);
    glStencilMaskSeparate(GL_BACK, ~0xd0u);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);

    /* A call that GL refuses sets nothing. */
    glStencilFunc(GL_BLEND, 1, 1);
    EXPECT(glGetError() == GL_INVALID_ENUM);
    glStencilMaskSeparate(GL_BLEND, 1);
    EXPECT(glGetError() == GL_INVALID_ENUM);
}

static void frame(int n)
{
    paint_step(painter, n);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear_all();
    for (int step = 0; step < 12; step++) {
        glFrontFace(step % 3 == 2 ? GL_CW : GL_CCW);
        paint_step(painter, n + step);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, without_stencil);
}
