/* All OpenGL ES 2.0 fixed-function state set to unusual values before the first frame; the frames only clear and draw.
 */
#define SCENE_ES 20
#include "scene.h"

enum { TRIANGLES = 24 };
static GLint shift_at;

static void set_raster_state(void)
{
    glViewport(-3, 2, 70, 60);
    glDepthRangef(0.875f, 0.125f);
    glEnable(GL_SCISSOR_TEST);
    glScissor(2, 3, 59, 57);
    glFrontFace(GL_CW);
    glCullFace(GL_FRONT);
    glLineWidth(3.0f);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(6.0f, 50000.0f);
    glDisable(GL_DITHER);
}

static void set_fragment_state(void)
{
    glClearColor(0.25f, 0.5f, 0.375f, 0.75f);
    glClearDepthf(0.375f);
    glClearStencil(0x52);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glEnable(GL_STENCIL_TEST);
    glStencilFuncSeparate(GL_FRONT, GL_NOTEQUAL, 0x14, 0x0f);
    glStencilFuncSeparate(GL_BACK, GL_LEQUAL, 0x31, 0x07);
    glStencilOpSeparate(GL_FRONT, GL_DECR, GL_INCR_WRAP, GL_INCR);
    glStencilOpSeparate(GL_BACK, GL_REPLACE, GL_INVERT, GL_DECR_WRAP);
    glStencilMaskSeparate(GL_BACK, 0x03);
    glEnable(GL_BLEND);
    glBlendColor(0.875f, 0.625f, 0.25f, 0.5f);
    glBlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_CONSTANT_ALPHA, GL_ONE);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
}

static void setup(void)
{
    GLfloat corners[TRIANGLES * 3 * 3];
    noise_floats(corners, COUNT(corners), 1);
    shift_at = uniform(
        new_program(
            "attribute vec3 pos; varying vec4 c; uniform float shift;\n"
            "void main() { c = pos.xyzx; gl_Position = vec4(fract(pos + shift) * 2.0 - 1.0, 1.0); }",
            "precision highp float; varying vec4 c; void main() { gl_FragColor = gl_FrontFacing ? c : c.zyxw; }"),
        "shift");
    new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    clear_all();
    set_raster_state();
    set_fragment_state();
}

static void frame(int n)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glUniform1f(shift_at, 0.125f * (float)n);
    glDrawArrays(GL_TRIANGLES, 0, 3 * (TRIANGLES - 6));
    glDrawArrays(GL_LINE_LOOP, 0, 8);
    glEnable(GL_CULL_FACE);
    glDrawArrays(GL_TRIANGLES, 3 * (TRIANGLES - 6), 3 * 6);
    glDisable(GL_CULL_FACE);
}
