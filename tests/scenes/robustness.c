/* The size-checked read and uniform queries under each of their names, with the pixels that they return drawn again. */
#define SCENE_ES 32
#include "scene.h"

static GLuint program;

static void setup(void)
{
    need_extension("GL_KHR_robustness");
    need_extension("GL_EXT_robustness");
    program = new_program(QUAD_VS300, FS300
                          "uniform sampler2D tex; uniform float f; uniform int i; uniform uint u; out vec4 colour;\n"
                          "void main() { colour = vec4(fract(texture(tex, uv).gbr + vec3(f, i, u) * 0.11), 1.0); }");
    glUniform1f(uniform(program, "f"), 1.5f);
    glUniform1i(uniform(program, "i"), -2);
    glUniform1ui(uniform(program, "u"), 3);
    new_quad();
    new_texture(GL_TEXTURE_2D);
    noise_image(1);
    draw_tile(0, 1);
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "KHR", "EXT"};
    for (int k = 0; k < COUNT(suffixes); k++) {
        GLfloat f = 0;
        GLint i = 0;
        GLuint u = 0;
        AS(suffixes[k], glGetnUniformfv)(program, uniform(program, "f"), sizeof f, &f);
        AS(suffixes[k], glGetnUniformiv)(program, uniform(program, "i"), sizeof i, &i);
        AS(suffixes[k % 2], glGetnUniformuiv)(program, uniform(program, "u"), sizeof u, &u); /* EXT has none */
        EXPECT(f == 1.5f && i == -2 && u == 3 && AS(suffixes[k], glGetGraphicsResetStatus)() == GL_NO_ERROR);

        void *pixels = exact_memory(16 * 16 * 4);
        AS(suffixes[k], glReadnPixels)(3 + n, 5 + k, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, 16 * 16 * 4, pixels);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        draw_tile(1 + k, 2);
    }
}
