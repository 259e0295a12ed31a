/* Dual-source blending, with outputs bound by the API before linking, once in set-up and once in each frame. */
#define SCENE_ES 30
#include "scene.h"

static GLuint early;

static GLuint new_dual_program(bool swapped)
{
    GLuint program =
        unlinked_program(QUAD_VS300, "#version 300 es\n#extension GL_EXT_blend_func_extended : require\n"
                                     "precision highp float; in vec2 uv; out vec4 a, b;\n"
                                     "void main() { a = vec4(uv, 0.25, 1.0); b = vec4(0.75, uv.yx, 0.5); }");
    EXT(glBindFragDataLocationEXT)(program, 0, swapped ? "b" : "a");
    EXT(glBindFragDataLocationIndexedEXT)(program, 0, 1, swapped ? "a" : "b");
    link_and_use(program);
    EXPECT(EXT(glGetFragDataIndexEXT)(program, "a") == swapped);
    EXPECT(EXT(glGetProgramResourceLocationIndexEXT)(program, GL_PROGRAM_OUTPUT, "b") == !swapped);
    return program;
}

static void setup(void)
{
    need_extension("GL_EXT_blend_func_extended");
    new_quad();
    early = new_dual_program(true);
    clear();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC1_COLOR_EXT, GL_ONE_MINUS_SRC1_ALPHA_EXT);
}

static void frame(int n)
{
    glUseProgram(early);
    draw_rect(8 * n, 2, 20, 40);
    GLuint late = new_dual_program(false);
    draw_rect(8 * n + 3, 24, 18, 36);
    glDeleteProgram(late);
}
