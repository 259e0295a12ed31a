/* Every OpenGL ES 2.0 fixed-function call made between the draws of each frame, and the values read back. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter;

static void setup(void)
{
    painter = new_painter();
    new_quad();
}

static void clear_surface(int n)
{
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xff);
    glClearDepthf(0.75f);
    glClearStencil(n);
    clear_all();
}

static void set_state(int step)
{
    glScissor(step % 5, step % 7, 54, 52);
    glDepthRangef(0.0625f * (float)(step % 3), 0.875f);
    glDepthFunc(step % 4 ? GL_LESS : GL_ALWAYS);
    glDepthMask(step % 3 != 0);
    glPolygonOffset((float)(step % 2), 2.0f);
    glFrontFace(step % 5 ? GL_CCW : GL_CW);
    glCullFace(step % 7 ? GL_BACK : GL_FRONT);
    glColorMask(GL_TRUE, step % 3 != 1, GL_TRUE, GL_TRUE);
    glBlendColor(0.75f, 0.125f * (float)(step % 8), 0.5f, 1.0f);
    glLineWidth((float)(1 + step % 2));
    glSampleCoverage(0.5f, step % 2);
    glHint(GL_GENERATE_MIPMAP_HINT, step % 2 ? GL_FASTEST : GL_NICEST);
    if (step % 2) {
        glBlendEquation(GL_FUNC_ADD);
        glBlendFunc(GL_CONSTANT_COLOR, GL_ONE_MINUS_SRC_ALPHA);
        glStencilFunc(GL_NOTEQUAL, step % 8, 0x07);
        glStencilOp(GL_ZERO, GL_DECR, GL_INCR);
    } else {
        glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_ADD);
        glBlendFuncSeparate(GL_ONE, GL_SRC_ALPHA, GL_ONE, GL_ZERO);
        glStencilFuncSeparate(GL_FRONT, GL_GEQUAL, 5, 0x07);
        glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_INVERT, GL_REPLACE);
        glStencilMaskSeparate(GL_FRONT, 0x0d);
    }
}

static void check_state(int step)
{
    GLboolean mask[4];
    GLfloat range[2];
    GLint box[4];
    glGetBooleanv(GL_COLOR_WRITEMASK, mask);
    glGetFloatv(GL_DEPTH_RANGE, range);
    glGetIntegerv(GL_SCISSOR_BOX, box);
    EXPECT(mask[1] == (step % 3 != 1) && range[1] == 0.875f && box[1] == step % 7 && glIsEnabled(GL_BLEND));
}

static void frame(int n)
{
    static const GLenum switches[] = {GL_BLEND,        GL_CULL_FACE,   GL_DEPTH_TEST, GL_POLYGON_OFFSET_FILL,
                                      GL_SCISSOR_TEST, GL_STENCIL_TEST};
    clear_surface(n);
    for (int i = 0; i < COUNT(switches); i++)
        glEnable(switches[i]);
    for (int step = n; step < n + 6; step++) {
        set_state(step);
        check_state(step);
        paint_step(painter, step);
        glDrawArrays(GL_LINES, 1, 2);
    }
    glFlush();
    glFinish();
}
