/* Every OpenGL ES 2.0 uniform call, made after the draw that shows the values of the frame before, and again before a
 * second draw. */
#define SCENE_ES 20
#include "scene.h"

static GLuint program;

static GLint at(const char *name)
{
    return uniform(program, name);
}

static void set_uniforms(uint32_t seed)
{
    GLfloat f[32];
    GLint i[8];
    noise_floats(f, 32, seed);
    for (int k = 0; k < 8; k++)
        i[k] = (GLint)(f[k] * 99.0f) - 30;
    glUniform1f(at("f1[0]"), f[0]);
    glUniform2f(at("f2[0]"), f[1], f[2]);
    glUniform3f(at("f3[0]"), f[3], f[4], f[5]);
    glUniform4f(at("f4[0]"), f[6], f[7], f[8], f[9]);
    glUniform1fv(at("f1[1]"), 2, f + 10);
    glUniform2fv(at("f2[1]"), 2, f + 12);
    glUniform3fv(at("f3[1]"), 2, f + 16);
    glUniform4fv(at("f4[1]"), 2, f + 22);
    glUniform1i(at("i1[0]"), i[7]);
    glUniform2i(at("i2[0]"), i[6], i[5]);
    glUniform3i(at("i3[0]"), i[4], i[3], i[2]);
    glUniform4i(at("i4[0]"), i[1], i[0], i[3], i[5]);
    glUniform1iv(at("i1[1]"), 2, i);
    glUniform2iv(at("i2[1]"), 2, i);
    glUniform3iv(at("i3[1]"), 2, i);
    glUniform4iv(at("i4[1]"), 2, i);
    glUniformMatrix2fv(at("m2"), 2, GL_FALSE, f);
    glUniformMatrix3fv(at("m3"), 2, GL_FALSE, f);
    glUniformMatrix4fv(at("m4"), 2, GL_FALSE, f);
    glUniform2f(at("flags"), (float)(seed & 1), (float)(seed & 2));
    glUniform1f(-1, 1.0f); /* ignored without an error */

    GLfloat floats[4];
    GLint ints[4];
    glGetUniformfv(program, at("f4[2]"), floats);
    glGetUniformiv(program, at("i4[2]"), ints);
    EXPECT(floats[3] == f[29] && ints[3] == i[7]);
}

static void setup(void)
{
    program = new_program(QUAD_VS100,
                          FS100 "uniform float f1[3]; uniform vec2 f2[3]; uniform vec3 f3[3]; uniform vec4 f4[3];\n"
                                "uniform int i1[3]; uniform ivec2 i2[3]; uniform ivec3 i3[3]; uniform ivec4 i4[3];\n"
                                "uniform mat2 m2[2]; uniform mat3 m3[2]; uniform mat4 m4[2]; uniform bvec2 flags;\n"
                                "void main() {\n"
                                "    vec4 p = vec4(uv, 1.0 - uv), sum = vec4(flags, 0.0, 0.0) * 0.3;\n"
                                "    for (int k = 0; k < 3; k++)\n"
                                "        sum = sum.yzwx + vec4(f1[k], f3[k]) + f2[k].xyxy + f4[k] +\n"
                                "              vec4(ivec4(i1[k], i3[k]) + i2[k].xyxy + i4[k]) / 37.0;\n"
                                "    for (int k = 0; k < 2; k++)\n"
                                "        sum = sum.yzwx + (m2[k] * p.xy).xyxy + (m3[k] * p.xyz).xyzx + m4[k] * p;\n"
                                "    gl_FragColor = abs(fract(sum) * 2.0 - 1.0);\n"
                                "}");
    new_quad();
    set_uniforms(99);
}

static void frame(int n)
{
    draw_rect(0, 0, SIZE, 32);
    set_uniforms(n);
    draw_rect(0, 32, SIZE, 32);
}
