/* Advanced blend equations on a surface that is never cleared again, the first of them left from the frame before. */
#define SCENE_ES 32
#include "scene.h"

static void setup(void)
{
    need_extension("GL_KHR_blend_equation_advanced");
    new_program(QUAD_VS320, FS320 "layout(blend_support_all_equations) out; out vec4 colour;\n"
                                  "void main() { colour = vec4(uv, 0.625, 1.0) * 0.75; }");
    new_quad();
    draw_tile(0, 1);
    glEnable(GL_BLEND);
    glBlendEquation(GL_DIFFERENCE);
}

static void frame(int n)
{
    glBlendBarrier();
    draw_rect(8 * n, 2, 20, 40);
    glBlendEquation(GL_HSL_HUE);
    EXT(glBlendBarrierKHR)();
    draw_rect(8 * n + 3, 24, 18, 36);
    glBlendEquation(n % 2 ? GL_DIFFERENCE : GL_OVERLAY);
}
