/* Four viewports, scissors and depth ranges that a geometry shader picks among, left from the frame before and set
 * again. */
#define SCENE_ES 32
#include "scene.h"

static void set_viewports(int n)
{
    const GLfloat shift = (float)n, viewports[] = {shift, 0, 30, 30, 32, shift, 31.5f, 28};
    const GLint scissors[] = {2, 2 + n, 60, 20, 36, 0, 20 + n, 60};
    GLfloat got[4];
    EXT(glViewportArrayvOES)(0, 2, viewports);
    EXT(glViewportIndexedfOES)(2, 0, 32, 24 + shift, 32);
    EXT(glViewportIndexedfvOES)(3, (const GLfloat[]){34, 34, 30, 22 + shift});
    EXT(glScissorArrayvOES)(0, 2, scissors);
    EXT(glScissorIndexedOES)(2, n, 40, 20, 20);
    EXT(glScissorIndexedvOES)(3, (const GLint[]){40, 36 + n, 20, 20});
    EXT(glDepthRangeArrayfvOES)(1, 2, (const GLfloat[]){0.25f, 0.5f, 1.0f, 0.125f * shift});
    EXT(glDepthRangeIndexedfOES)(3, 0.5f, 0.875f);
    EXT(glEnableiOES)(GL_SCISSOR_TEST, 1 + n % 3);
    EXT(glDisableiOES)(GL_SCISSOR_TEST, 1 + (n + 1) % 3);
    EXT(glGetFloati_vOES)(GL_VIEWPORT, 1, got);
    EXPECT(got[1] == shift && EXT(glIsEnablediOES)(GL_SCISSOR_TEST, 1 + n % 3));
}

static void setup(void)
{
    need_extension("GL_OES_viewport_array");
    new_quad();
    GLuint program =
        unlinked_program(ESSL320 "in vec2 pos; void main() { gl_Position = vec4(pos, pos.x * 0.875, 1.0); }",
                         FS320 "out vec4 colour; void main() { colour = vec4(uv, gl_FragCoord.z, 1.0); }");
    add_stage(program, GL_GEOMETRY_SHADER,
              "#version 320 es\n#extension GL_OES_viewport_array : require\n"
              "layout(triangles, invocations = 4) in; layout(triangle_strip, max_vertices = 3) out; out vec2 uv;\n"
              "void main() {\n"
              "    for (int i = 0; i < 3; i++) {\n"
              "        gl_ViewportIndex = gl_InvocationID;\n"
              "        gl_Position = gl_in[i].gl_Position;\n"
              "        uv = gl_in[i].gl_Position.xy * 0.5 + 0.5;\n"
              "        EmitVertex();\n"
              "    }\n"
              "}");
    link_and_use(program);
    set_viewports(7);
}

static void frame(int n)
{
    clear();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    set_viewports(n);
    glDrawArrays(GL_TRIANGLES, 1, 3);
}
