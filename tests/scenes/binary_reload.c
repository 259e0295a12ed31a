/* A program binary saved once and loaded into the same program in each frame, which resets its uniforms. */
#define SCENE_ES 30
#include "scene.h"

static GLuint original, reloaded;
static void *binary;
static GLsizei size;
static GLenum format;

static void save(void)
{
    glGetProgramiv(original, GL_PROGRAM_BINARY_LENGTH, &size);
    binary = exact_memory(size);
    glGetProgramBinary(original, size, &size, &format, binary);
}

static void load(void)
{
    glProgramBinary(reloaded, format, binary, size);
    glUseProgram(linked(reloaded));
}

static void setup(void)
{
    NEED(integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0, "a program binary format");
    new_quad();
    original = unlinked_program(QUAD_VS100, FS100 "uniform float t; void main() { gl_FragColor = vec4(uv, t, 1.0); }");
    glProgramParameteri(original, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    link_and_use(original);
    save();
    reloaded = glCreateProgram();
    load();
}

static void frame(int n)
{
    draw_tile(0, 1);
    load();
    draw_tile(0, 2);
    glUniform1f(uniform(reloaded, "t"), 0.125f * (float)(n + 1));
    draw_tile(3, 2);
    save();
}
