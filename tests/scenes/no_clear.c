/* The surface's own colour, depth and stencil cleared only once, then built on by blended, depth- and stencil-tested
 * draws in each frame. */
#define SCENE_ES 20
#include "scene.h"

static GLint depth_at, paint_at;

static void setup(void)
{
    GLuint program =
        new_program("attribute vec2 pos; varying vec2 uv; uniform float z;\n"
                    "void main() { uv = pos; gl_Position = vec4(pos, z + 0.3 * pos.x, 1.0); }",
                    FS100 "uniform vec3 paint; void main() { gl_FragColor = vec4(paint, 0.75 + 0.125 * uv.y); }");
    depth_at = uniform(program, "z");
    paint_at = uniform(program, "paint");
    new_quad();
    clear();
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);

    /* A pixel takes at most two layers. */
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_GREATER, 2, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
}

/* Swapping a pbuffer leaves its contents alone. */
static void frame(int n)
{
    glUniform3f(paint_at, (n + 1) & 1, (n + 1) >> 1 & 1, (n + 1) >> 2 & 1);
    glUniform1f(depth_at, 0.05f * (float)n);
    draw_rect(2 + 6 * n, 2 + 3 * n, 28, 16);
    glUniform1f(depth_at, 0.5f * (float)(n % 2) - 0.25f);
    draw_rect(2 + 10 * n, 38 + 2 * n, 20, 14);
}
