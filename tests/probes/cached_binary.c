/* Keeps its program as a binary in the file program.bin, as toolkits do. Prints whether it compiled or loaded. */
#define SCENE_ES 30
#include "../scenes/scene.h"

static GLuint program;

static GLuint load(void)
{
    static char binary[1 << 20];
    GLenum format = 0;
    GLint linked_well = 0;
    FILE *file = fopen("program.bin", "rb");
    if (!file)
        return 0;
    size_t size = fread(&format, sizeof format, 1, file) ? fread(binary, 1, sizeof binary, file) : 0;
    fclose(file);
    GLuint loaded = glCreateProgram();
    glProgramBinary(loaded, format, binary, (GLsizei)size);
    glGetProgramiv(loaded, GL_LINK_STATUS, &linked_well);
    return linked_well ? loaded : 0;
}

static void store(void)
{
    static char binary[1 << 20];
    GLenum format = 0;
    GLsizei size = 0;
    glGetProgramBinary(program, sizeof binary, &size, &format, binary);
    NEED(size > 0, "program binaries");
    FILE *file = fopen("program.bin", "wb");
    CHECK(file && fwrite(&format, sizeof format, 1, file) && fwrite(binary, size, 1, file) && fclose(file) == 0,
          "cannot write program.bin");
}

static void setup(void)
{
    new_quad();
    program = load();
    puts(program ? "loaded" : "compiled");
    if (!program) {
        program =
            new_program(QUAD_VS100, FS100 "uniform float t; void main() { gl_FragColor = vec4(step(t, uv), t, 1.0); }");
        store();
    }
    glUseProgram(program);
}

static void frame(int n)
{
    glUniform1f(uniform(program, "t"), (float)n / 5);
    draw_tile(0, 1);
}
