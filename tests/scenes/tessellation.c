/* Tessellated quads, with the patch size and bounding box left from the frame before and set under each of their names.
 */
#define SCENE_ES 32
#include "scene.h"

static GLuint program;

static void setup(void)
{
    need_extension("GL_OES_tessellation_shader");
    need_extension("GL_EXT_tessellation_shader");
    need_extension("GL_OES_primitive_bounding_box");
    need_extension("GL_EXT_primitive_bounding_box");
    new_quad();
    program = unlinked_program(ESSL320 "in vec2 pos; void main() { gl_Position = vec4(pos * 0.875, 0.0, 1.0); }",
                               FS320 "out vec4 colour; void main() { colour = vec4(uv, 0.5, 1.0); }");
    add_stage(
        program, GL_TESS_CONTROL_SHADER,
        ESSL320
        "layout(vertices = 4) out; uniform float level;\n"
        "void main() {\n"
        "    gl_out[gl_InvocationID].gl_Position = gl_in[min(gl_InvocationID, gl_PatchVerticesIn - 1)].gl_Position;\n"
        "    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelOuter[3] = level;\n"
        "    gl_TessLevelInner[0] = gl_TessLevelInner[1] = level;\n"
        "}");
    add_stage(program, GL_TESS_EVALUATION_SHADER,
              ESSL320 "layout(quads) in; out vec2 uv;\n"
                      "void main() {\n"
                      "    vec2 t = gl_TessCoord.xy;\n"
                      "    uv = 0.5 + 0.5 * sin(t * 11.0);\n"
                      "    gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, t.x),\n"
                      "                      mix(gl_in[2].gl_Position, gl_in[3].gl_Position, t.x), t.y);\n"
                      "}");
    link_and_use(program);
    glPatchParameteri(GL_PATCH_VERTICES, 4);
}

static void draw_patch(int tile)
{
    glViewport(tile % 2 * 32, tile / 2 * 32, 32, 32);
    glDrawArrays(GL_PATCHES, 0, 4);
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    clear();
    glUniform1f(uniform(program, "level"), (float)(2 + n));
    draw_patch(0);
    for (int i = 0; i < COUNT(suffixes); i++) {
        AS(suffixes[i], glPatchParameteri)(GL_PATCH_VERTICES, i == 1 ? 3 : 4);
        AS(suffixes[i], glPrimitiveBoundingBox)(-0.9375f, -0.9375f, -0.5f, 1.0f, 0.9375f, 0.9375f, 0.5f, 1.0f);
        draw_patch(1 + i);
    }
}
