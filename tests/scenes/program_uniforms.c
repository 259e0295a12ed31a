/* Every glProgramUniform call, core and EXT, made on a program that is not in use. */
#define SCENE_ES 31
#include "scene.h"

static GLuint program;

static GLint at(const char *name)
{
    return uniform(program, name);
}

static void set_floats(const char *suffix, const GLfloat *f)
{
    AS(suffix, glProgramUniform1f)(program, at("f1[0]"), f[20]);
    AS(suffix, glProgramUniform2f)(program, at("f2[0]"), f[21], f[22]);
    AS(suffix, glProgramUniform3f)(program, at("f3[0]"), f[23], f[24], f[25]);
    AS(suffix, glProgramUniform4f)(program, at("f4[0]"), f[26], f[27], f[28], f[29]);
    AS(suffix, glProgramUniform1fv)(program, at("f1[1]"), 2, f);
    AS(suffix, glProgramUniform2fv)(program, at("f2[1]"), 2, f);
    AS(suffix, glProgramUniform3fv)(program, at("f3[1]"), 2, f);
    AS(suffix, glProgramUniform4fv)(program, at("f4[1]"), 2, f);
    AS(suffix, glProgramUniformMatrix2fv)(program, at("m2"), 2, GL_FALSE, f);
    AS(suffix, glProgramUniformMatrix3fv)(program, at("m3"), 2, GL_TRUE, f);
    AS(suffix, glProgramUniformMatrix4fv)(program, at("m4"), 2, GL_FALSE, f);
    AS(suffix, glProgramUniformMatrix2x3fv)(program, at("m23"), 2, GL_TRUE, f);
    AS(suffix, glProgramUniformMatrix3x2fv)(program, at("m32"), 2, GL_FALSE, f);
    AS(suffix, glProgramUniformMatrix2x4fv)(program, at("m24"), 2, GL_FALSE, f);
    AS(suffix, glProgramUniformMatrix4x2fv)(program, at("m42"), 2, GL_TRUE, f);
    AS(suffix, glProgramUniformMatrix3x4fv)(program, at("m34"), 2, GL_TRUE, f);
    AS(suffix, glProgramUniformMatrix4x3fv)(program, at("m43"), 2, GL_FALSE, f);
}

static void set_integers(const char *suffix, const GLint *i, const GLuint *u)
{
    AS(suffix, glProgramUniform1i)(program, at("i1[0]"), i[7]);
    AS(suffix, glProgramUniform2i)(program, at("i2[0]"), i[6], i[5]);
    AS(suffix, glProgramUniform3i)(program, at("i3[0]"), i[4], i[3], i[2]);
    AS(suffix, glProgramUniform4i)(program, at("i4[0]"), i[1], i[0], i[3], i[5]);
    AS(suffix, glProgramUniform1iv)(program, at("i1[1]"), 2, i);
    AS(suffix, glProgramUniform2iv)(program, at("i2[1]"), 2, i);
    AS(suffix, glProgramUniform3iv)(program, at("i3[1]"), 2, i);
    AS(suffix, glProgramUniform4iv)(program, at("i4[1]"), 2, i);
    AS(suffix, glProgramUniform1ui)(program, at("u1[0]"), u[7]);
    AS(suffix, glProgramUniform2ui)(program, at("u2[0]"), u[6], u[5]);
    AS(suffix, glProgramUniform3ui)(program, at("u3[0]"), u[4], u[3], u[2]);
    AS(suffix, glProgramUniform4ui)(program, at("u4[0]"), u[1], u[0], u[3], u[5]);
    AS(suffix, glProgramUniform1uiv)(program, at("u1[1]"), 2, u);
    AS(suffix, glProgramUniform2uiv)(program, at("u2[1]"), 2, u);
    AS(suffix, glProgramUniform3uiv)(program, at("u3[1]"), 2, u);
    AS(suffix, glProgramUniform4uiv)(program, at("u4[1]"), 2, u);
}

static void set_uniforms(const char *suffix, uint32_t seed)
{
    GLfloat floats[32];
    noise_floats(floats, 32, seed);
    glUseProgram(0);
    set_floats(suffix, floats);
    set_integers(suffix, exact_noise(32, seed), exact_noise(32, seed + 100));
    glUseProgram(program);
}

static void setup(void)
{
    need_extension("GL_EXT_separate_shader_objects");
    program = new_program(
        QUAD_VS310, FS310
        "layout(location = 40) uniform float f1[3]; uniform vec2 f2[3]; uniform vec3 f3[3]; uniform vec4 f4[3];\n"
        "uniform int i1[3]; uniform ivec2 i2[3]; uniform ivec3 i3[3]; layout(location = 7) uniform ivec4 i4[3];\n"
        "uniform uint u1[3]; uniform uvec2 u2[3]; uniform uvec3 u3[3]; uniform uvec4 u4[3];\n"
        "uniform mat2 m2[2]; uniform mat3 m3[2]; uniform mat4 m4[2];\n"
        "uniform mat2x3 m23[2]; uniform mat3x2 m32[2]; uniform mat2x4 m24[2];\n"
        "uniform mat4x2 m42[2]; uniform mat3x4 m34[2]; uniform mat4x3 m43[2]; out vec4 colour;\n"
        "void main() {\n"
        "    vec4 p = vec4(uv, 1.0 - uv), sum = vec4(0.0);\n"
        "    for (int k = 0; k < 3; k++) {\n"
        "        uvec4 bits = uvec4(u1[k], u3[k]) + u2[k].xyxy + u4[k] + uvec4(i1[k], i3[k]) + uvec4(i2[k].xyxy ^ "
        "i4[k]);\n"
        "        sum = sum.yzwx + vec4(f1[k], f3[k]) + f2[k].xyxy + f4[k] + vec4((bits ^ bits >> 24) & 255u) / 255.0;\n"
        "    }\n"
        "    for (int k = 0; k < 2; k++)\n"
        "        sum = sum.yzwx + (m23[k] * uv + m3[k] * p.xyz + m43[k] * p).xyzx +\n"
        "              (m2[k] * uv + m32[k] * p.xyz + m42[k] * p).xyxy + m24[k] * uv + m34[k] * p.xyz + m4[k] * p;\n"
        "    colour = abs(fract(sum) * 2.0 - 1.0);\n"
        "}");
    new_quad();
    set_uniforms("", 99);
}

static void frame(int n)
{
    draw_rect(0, 0, SIZE, 20);
    set_uniforms("", 2 * n);
    draw_rect(0, 20, SIZE, 22);
    set_uniforms("EXT", 2 * n + 1);
    draw_rect(0, 42, SIZE, 22);
}
