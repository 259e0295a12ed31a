/* Uniform arrays, structs, matrices, block bindings, buffer ranges, sampler objects and a swizzle, all set once before
 * the first frame. */
#define SCENE_ES 30
#include "scene.h"

static GLint frame_at;

static void setup(void)
{
    GLuint p = new_program(
        QUAD_VS300,
        FS300 "struct Lamp { vec3 tint; float gain[2]; };\n"
              "uniform Lamp lamps[3], only[1];\n"
              "uniform vec3 ramp[4]; uniform mat2x3 skew; uniform bvec2 flags; uniform uvec3 bits; uniform int frame;\n"
              "layout(std140) uniform Near { vec4 near_colours[4]; };\n"
              "layout(std140) uniform Far { vec4 far_colours[4]; };\n"
              "uniform sampler2D maps[2]; out vec4 colour;\n"
              "void main() {\n"
              "    int row = int(uv.y * 8.0), i = (int(uv.x * 8.0) + frame) % 4;\n"
              "    vec3 c = row == 0 ? ramp[i]\n"
              "        : row == 1 ? lamps[i % 3].tint * lamps[i % 3].gain[i / 2]\n"
              "        : row == 2 ? only[0].tint * only[0].gain[i % 2] + skew * uv\n"
              "        : row == 3 ? (flags[i % 2] ? vec3(bits >> 24) : vec3(bits & 255u)) / 255.0\n"
              "        : row == 4 ? near_colours[i].rgb\n"
              "        : row == 5 ? far_colours[i].rgb\n"
              "        : row == 6 ? textureLod(maps[0], uv * 2.0, 0.0).rgb : textureLod(maps[1], uv * 2.0, 0.0).rgb;\n"
              "    colour = vec4(c, 1.0);\n"
              "}");
    static const GLfloat ramp[] = {1, 0, 0, 1, 0.5f, 0, 1, 1, 0, 0, 1, 0.5f};
    static const GLfloat skew[] = {0.5f, 0.1f, 0, 0.3f, 0.25f, 0};
    static const GLfloat gain[] = {1.0f, 0.5f};
    static const GLint units[] = {5, 3};
    glUniform3fv(uniform(p, "ramp"), 2, ramp);
    glUniform3fv(uniform(p, "ramp[2]"), 2, ramp + 6);
    for (int i = 0; i < 3; i++) {
        char name[32];
        snprintf(name, sizeof name, "lamps[%d].tint", i);
        glUniform3f(uniform(p, name), 0.5f * (float)i, 0.75f, 1.0f - 0.5f * (float)i);
        snprintf(name, sizeof name, "lamps[%d].gain", i);
        glUniform1fv(uniform(p, name), 2, gain);
    }
    glUniform3f(uniform(p, "only[0].tint"), 0.25f, 0.125f, 0.75f);
    glUniform1fv(uniform(p, "only[0].gain"), 2, gain);
    glUniformMatrix2x3fv(uniform(p, "skew"), 1, GL_TRUE, skew);
    glUniform2i(uniform(p, "flags"), 0, 1);
    glUniform3ui(uniform(p, "bits"), 0xf0000021u, 0x300000c3u, 0x900000e5u);
    glUniform1iv(uniform(p, "maps"), 2, units);
    frame_at = uniform(p, "frame");

    GLint step = 0;
    glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &step);
    step = (64 + step - 1) / step * step;
    GLuint buffer = new_buffer(GL_UNIFORM_BUFFER, 3 * (size_t)step, NULL);
    for (int block = 0; block < 2; block++) {
        GLubyte bytes[16];
        GLfloat colours[16];
        noise(bytes, sizeof bytes, block);
        for (int i = 0; i < 16; i++)
            colours[i] = bytes[i] / 255.0f;
        glBufferSubData(GL_UNIFORM_BUFFER, (block + 1) * step, sizeof colours, colours);
        glBindBufferRange(GL_UNIFORM_BUFFER, 7 - 5 * block, buffer, (block + 1) * step, sizeof colours);
        glUniformBlockBinding(p, glGetUniformBlockIndex(p, block ? "Far" : "Near"), 7 - 5 * block);
    }

    /* The sampler objects override the textures' own nearest and clamp settings. */
    GLuint samplers[2];
    glGenSamplers(2, samplers);
    for (int i = 0; i < 2; i++) {
        glActiveTexture(GL_TEXTURE0 + units[i]);
        new_texture(GL_TEXTURE_2D);
        noise_image(5 + i);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MIN_FILTER, i ? GL_LINEAR : GL_NEAREST);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MAG_FILTER, i ? GL_LINEAR : GL_NEAREST);
        glSamplerParameteri(samplers[i], GL_TEXTURE_WRAP_S, i ? GL_REPEAT : GL_MIRRORED_REPEAT);
        glBindSampler(units[i], samplers[i]);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ALPHA);
    new_quad();
}

static void frame(int n)
{
    glUniform1i(frame_at, n);
    draw_tile(0, 1);
}
