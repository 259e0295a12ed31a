/* A geometry shader that draws into every layer of an array and every face of a cube map through layered attachments.
 */
#define SCENE_ES 32
#include "scene_show.h"

static GLuint spread, array, cube, kept, moving;

static void setup(void)
{
    need_extension("GL_OES_geometry_shader");
    need_extension("GL_EXT_geometry_shader");
    new_quad();
    spread = unlinked_program(ESSL320 "in vec2 pos; void main() { gl_Position = vec4(pos, 0.0, 1.0); }",
                              FS320 "out vec4 colour; void main() { colour = vec4(uv, 1.0 - uv.x, 1.0); }");
    add_stage(spread, GL_GEOMETRY_SHADER,
              ESSL320 "layout(triangles, invocations = 6) in;\n"
                      "layout(triangle_strip, max_vertices = 3) out; uniform float shade; out vec2 uv;\n"
                      "void main() {\n"
                      "    for (int i = 0; i < 3; i++) {\n"
                      "        gl_Layer = gl_InvocationID;\n"
                      "        uv = vec2(float(gl_InvocationID) / 5.0, shade);\n"
                      "        gl_Position = gl_in[i].gl_Position;\n"
                      "        EmitVertex();\n"
                      "    }\n"
                      "}");
    link_and_use(spread);
    array = new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 8, 8, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(8 * 8 * 6, 1));
    cube = new_texture(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; face++)
        noise_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 8, 2 + face);
    kept = new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0);
    complete();
    moving = new_framebuffer();
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    glUseProgram(spread);
    glUniform1f(uniform(spread, "shade"), 0.1875f * (float)n);
    glBindFramebuffer(GL_FRAMEBUFFER, kept);
    draw_rect(n, 1, 1, 6);
    glBindFramebuffer(GL_FRAMEBUFFER, moving);
    for (int i = 0; i < COUNT(suffixes); i++) {
        AS(suffixes[i], glFramebufferTexture)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, i == 1 ? array : cube, 0);
        complete();
        draw_rect(3 * i, n, 2, 1);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    use_show(GL_TEXTURE_2D_ARRAY, SHOW_COLOUR, 6, 0);
    draw_rect(0, 0, SIZE, 32);
    use_show(GL_TEXTURE_CUBE_MAP, SHOW_COLOUR, 6, 0);
    draw_rect(0, 32, SIZE, 32);
}
