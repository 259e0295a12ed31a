/* A program loaded by glProgramBinary that never had shaders attached; falls back to source, with a note, if the binary
 * is refused. */
#define SCENE_ES 30
#include "scene.h"

static GLint time_at;

static GLuint from_source(void)
{
    GLuint program = unlinked_program("#version 300 es\nin vec2 corner; out vec2 uv;\n"
                                      "void main() { uv = corner; gl_Position = vec4(corner, 0.0, 1.0); }",
                                      FS300 "uniform vec3 base; uniform float t; out vec4 colour;\n"
                                            "void main() { colour = vec4(base * fract(length(uv) * 3.0 - t), 1.0); }");
    glBindAttribLocation(program, 3, "corner");
    glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(program);
    return linked(program);
}

static GLuint from_binary(GLuint original)
{
    GLint formats = 0, size = 0, ok = 0;
    GLenum format = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    glGetProgramiv(original, GL_PROGRAM_BINARY_LENGTH, &size);
    if (formats == 0 || size == 0)
        return 0;
    void *binary = malloc((size_t)size);
    CHECK(binary, "out of memory");
    glGetProgramBinary(original, size, &size, &format, binary);
    GLuint program = glCreateProgram();
    glProgramBinary(program, format, binary, size);
    free(binary);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    if (!ok)
        glDeleteProgram(program);
    return ok ? program : 0;
}

static void setup(void)
{
    GLuint original = from_source(), program = from_binary(original);
    if (program) {
        glDeleteProgram(original);
    } else {
        fputs("note: program binary unavailable, using source\n", stderr);
        program = original;
    }
    glUseProgram(program);
    glUniform3f(uniform(program, "base"), 1.0f, 0.625f, 0.25f);
    time_at = uniform(program, "t");
    new_quad();
    glDisableVertexAttribArray(0);
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(3);
}

static void frame(int n)
{
    glUniform1f(time_at, (float)n / 7.0f);
    draw_tile(0, 1);
}
