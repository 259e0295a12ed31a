/* One OES program binary loaded in set-up and another saved and loaded in each frame, after its source program is gone.
 */
#define SCENE_ES 20
#include "scene.h"

static GLuint early;

static GLuint through_binary(const char *fs)
{
    GLuint original = new_program(QUAD_VS100, fs), program = glCreateProgram();
    GLint size = 0;
    GLenum format = 0;
    glGetProgramiv(original, GL_PROGRAM_BINARY_LENGTH_OES, &size);
    void *binary = exact_memory(size);
    EXT(glGetProgramBinaryOES)(original, size, &size, &format, binary);
    glDeleteProgram(original);
    EXT(glProgramBinaryOES)(program, format, binary, size);
    glUseProgram(linked(program));
    return program;
}

static void setup(void)
{
    need_extension("GL_OES_get_program_binary");
    NEED(integer(GL_NUM_PROGRAM_BINARY_FORMATS_OES) > 0, "a program binary format");
    new_quad();
    early = through_binary(FS100 "uniform float t; void main() { gl_FragColor = vec4(uv, t, 1.0); }");
    glUniform1f(uniform(early, "t"), 0.625f);
}

static void frame(int n)
{
    glUseProgram(early);
    draw_tile(0, 1);
    GLuint late = through_binary(FS100 "uniform float t; void main() { gl_FragColor = vec4(t, uv, 1.0); }");
    glUniform1f(uniform(late, "t"), 0.125f * (float)n);
    draw_rect(4 * n, 16, 32, 32);
    glDeleteProgram(late);
}
