/* An indirect compute dispatch that accumulates into a storage buffer and an image, and writes the arguments of an
 * indirect draw. */
#define SCENE_ES 31
#include "scene.h"

static GLuint compute, show;

static void setup(void)
{
    compute = glCreateProgram();
    glAttachShader(compute,
                   compile(glCreateShader(GL_COMPUTE_SHADER),
                           "#version 310 es\nlayout(local_size_x = 4, local_size_y = 4) in;\n"
                           "layout(std430, binding = 2) buffer State { uint sums[64]; };\n"
                           "layout(std430, binding = 1) buffer Draw { uint count, instances, first, reserved; };\n"
                           "layout(r32ui, binding = 3) uniform highp uimage2D picture;\n"
                           "void main() {\n"
                           "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
                           "    int i = at.y * 8 + at.x;\n"
                           "    sums[i] = sums[i] * 747796405u + 1u;\n"
                           "    imageStore(picture, at, imageLoad(picture, at) + sums[i]);\n"
                           "    if (i == 0) instances += 2u;\n"
                           "}"));
    glLinkProgram(compute);
    linked(compute);
    show = new_program(
        "#version 300 es\nin vec2 pos; out vec2 uv;\n"
        "void main() {\n"
        "    uv = (vec2(gl_InstanceID % 4, gl_InstanceID / 4) + 0.5 + pos * 0.4375) / 4.0;\n"
        "    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);\n"
        "}",
        FS300 "uniform highp usampler2D tex; out vec4 colour;\n"
              "void main() { colour = vec4(vec3(texture(tex, uv).rrr >> uvec3(24, 16, 8) & 255u) / 255.0, 1.0); }");

    static const GLuint draw[] = {4, 3, 0, 0}, groups[] = {0, 2, 2, 1};
    GLuint values[64], array;
    noise(values, sizeof values, 1);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, new_buffer(GL_SHADER_STORAGE_BUFFER, sizeof values, values));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof draw, draw));
    new_buffer(GL_DISPATCH_INDIRECT_BUFFER, sizeof groups, groups);
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RED_INTEGER, GL_UNSIGNED_INT, values);
    glBindImageTexture(3, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    new_quad();
}

static void frame(int n)
{
    (void)n;
    glUseProgram(compute);
    glDispatchComputeIndirect(sizeof(GLuint));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    clear();
    glUseProgram(show);
    glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
}
