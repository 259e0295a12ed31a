/* Unsigned and non-square matrix uniforms and a uniform block, left from the frame before and set again between two
 * draws. */
#define SCENE_ES 30
#include "scene.h"

static GLuint program, buffers[2];

static GLint at(const char *name)
{
    return uniform(program, name);
}

static void set_uniforms(uint32_t seed)
{
    GLfloat f[24];
    GLuint u[8], got[4];
    noise_floats(f, 24, seed);
    noise(u, sizeof u, seed);
    glUniform1ui(at("u1[0]"), u[7]);
    glUniform2ui(at("u2[0]"), u[6], u[5]);
    glUniform3ui(at("u3[0]"), u[4], u[3], u[2]);
    glUniform4ui(at("u4[0]"), u[1], u[0], u[3], u[5]);
    glUniform1uiv(at("u1[1]"), 2, u);
    glUniform2uiv(at("u2[1]"), 2, u);
    glUniform3uiv(at("u3[1]"), 2, u);
    glUniform4uiv(at("u4[1]"), 2, u);
    glUniformMatrix2x3fv(at("m23"), 2, GL_FALSE, f);
    glUniformMatrix3x2fv(at("m32"), 2, GL_TRUE, f);
    glUniformMatrix2x4fv(at("m24"), 2, GL_TRUE, f);
    glUniformMatrix4x2fv(at("m42"), 2, GL_FALSE, f);
    glUniformMatrix3x4fv(at("m34"), 2, GL_FALSE, f);
    glUniformMatrix4x3fv(at("m43"), 2, GL_TRUE, f);
    glGetUniformuiv(program, at("u4[2]"), got);
    EXPECT(memcmp(got, u + 4, sizeof got) == 0);

    GLint bound = 0;
    GLint64 size = 0;
    GLuint binding = 1 + seed % 5;
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Extra"), binding);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1 - seed % 2]);
    glBindBufferRange(GL_UNIFORM_BUFFER, binding, buffers[seed % 2], 0, 16);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, binding, &bound);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, binding, &size);
    EXPECT((GLuint)bound == buffers[seed % 2] && size == 16);
}

static void setup(void)
{
    program = new_program(QUAD_VS300, FS300
                          "uniform uint u1[3]; uniform uvec2 u2[3]; uniform uvec3 u3[3]; uniform uvec4 u4[3];\n"
                          "uniform mat2x3 m23[2]; uniform mat3x2 m32[2]; uniform mat2x4 m24[2];\n"
                          "uniform mat4x2 m42[2]; uniform mat3x4 m34[2]; uniform mat4x3 m43[2];\n"
                          "layout(std140) uniform Extra { vec4 extra; }; out vec4 colour;\n"
                          "void main() {\n"
                          "    int i = int(uv.x * 3.0), k = int(uv.y * 2.0);\n"
                          "    uvec4 bits = uvec4(u1[i], u3[i]) + u2[i].xyxy + u4[i];\n"
                          "    vec4 p = vec4(uv, 1.0 - uv), sum = extra + vec4((bits ^ bits >> 24) & 255u) / 255.0;\n"
                          "    sum += (m23[k] * uv + m43[k] * p).xyzx + (m32[k] * p.xyz + m42[k] * p).xyxy + m24[k] * "
                          "uv + m34[k] * p.xyz;\n"
                          "    colour = abs(fract(sum) * 2.0 - 1.0);\n"
                          "}");
    new_quad();
    for (int i = 0; i < 2; i++) {
        GLfloat extra[8];
        noise_floats(extra, 8, 50 + i);
        buffers[i] = new_buffer(GL_UNIFORM_BUFFER, sizeof extra, extra);
    }
    set_uniforms(99);
}

static void frame(int n)
{
    draw_rect(0, 0, SIZE, 32);
    set_uniforms(n);
    draw_rect(0, 32, SIZE, 32);
}
