/* Signed and unsigned integer border colours on textures and samplers, left from the frame before and set under each of
 * their names. */
#define SCENE_ES 32
#include "scene_texels.h"

static GLuint samplers[2], program;

static void set_borders(const char *suffix, uint32_t seed)
{
    GLint set[4], got[4];
    noise(set, sizeof set, seed);
    glActiveTexture(GL_TEXTURE0);
    AS(suffix, glTexParameterIiv)(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, set);
    AS(suffix, glGetTexParameterIiv)(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, got);
    EXPECT(memcmp(set, got, sizeof set) == 0);
    noise(set, sizeof set, seed + 100);
    glActiveTexture(GL_TEXTURE1);
    AS(suffix, glTexParameterIuiv)(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLuint *)set);
    AS(suffix, glGetTexParameterIuiv)(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLuint *)got);
    EXPECT(memcmp(set, got, sizeof set) == 0);
    noise(set, sizeof set, seed + 200);
    AS(suffix, glSamplerParameterIiv)(samplers[0], GL_TEXTURE_BORDER_COLOR, set);
    AS(suffix, glGetSamplerParameterIiv)(samplers[0], GL_TEXTURE_BORDER_COLOR, got);
    EXPECT(memcmp(set, got, sizeof set) == 0);
    noise(set, sizeof set, seed + 300);
    AS(suffix, glSamplerParameterIuiv)(samplers[1], GL_TEXTURE_BORDER_COLOR, (GLuint *)set);
    AS(suffix, glGetSamplerParameterIuiv)(samplers[1], GL_TEXTURE_BORDER_COLOR, (GLuint *)got);
    EXPECT(memcmp(set, got, sizeof set) == 0);
}

static void setup(void)
{
    need_extension("GL_OES_texture_border_clamp");
    need_extension("GL_EXT_texture_border_clamp");
    program = new_program(
        QUAD_VS320,
        FS320 "layout(binding = 0) uniform highp isampler2D a;\n"
              "layout(binding = 1) uniform highp usampler2D b; out vec4 colour;\n"
              "void main() {\n"
              "    uvec4 v = uv.y < 0.5 ? uvec4(textureLod(a, uv * 1.5, 0.0)) : textureLod(b, uv * 1.5 - 0.5, 0.0);\n"
              "    colour = vec4((v ^ v >> 24) & 255u) / 255.0;\n"
              "}");
    new_quad();
    glGenSamplers(2, samplers);
    for (int i = 0; i < 2; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, i ? GL_RGBA32UI : GL_RGBA32I, 2, 2, 0, GL_RGBA_INTEGER,
                     i ? GL_UNSIGNED_INT : GL_INT, exact_noise(64, i));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        glSamplerParameteri(samplers[i], GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    set_borders("", 99);
}

static void frame(int n)
{
    static const char *const suffixes[] = {"", "OES", "EXT"};
    for (int row = 0; row < 4; row++) {
        if (row > 0)
            set_borders(suffixes[row - 1], 4 * n + row);
        for (int column = 0; column < 2; column++) {
            glBindSampler(0, column ? samplers[0] : 0);
            glBindSampler(1, column ? samplers[1] : 0);
            draw_rect(32 * column, 16 * row, 32, 16);
        }
    }
}
