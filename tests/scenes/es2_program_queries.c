/* A program built in each frame from sources in several unterminated pieces, with every OpenGL ES 2.0 shader and
 * program query. */
#define SCENE_ES 20
#include "scene.h"

static void setup(void)
{
    new_quad();
}

static GLuint shader_from_pieces(int n)
{
    static const char head[] = FS100 "uniform vec3 paint[2];\n";
    char body[128], source[256], log[64];
    snprintf(body, sizeof body, "void main() { gl_FragColor = vec4(mix(paint[0], paint[1], uv.x * %d.5), uv.y); }", n);
    const GLchar *pieces[] = {memcpy(exact_memory(sizeof head - 1), head, sizeof head - 1), body};
    const GLint lengths[] = {sizeof head - 1, -1};
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 2, pieces, lengths);
    glCompileShader(shader);

    GLsizei length = 0;
    glGetShaderSource(shader, sizeof source, &length, source);
    EXPECT((size_t)length == strlen(head) + strlen(body) && strstr(source, body));
    glGetShaderInfoLog(shader, sizeof log, &length, log);
    EXPECT((size_t)length == strlen(log) && glIsShader(shader));
    return shader;
}

static void check_program(GLuint program)
{
    char text[64];
    GLuint shaders[4];
    GLsizei count = 0;
    GLint size = 0, valid = 0, range[2], precision = 0;
    GLenum type = 0;
    glGetAttachedShaders(program, 4, &count, shaders);
    EXPECT(count == 2 && glIsProgram(program) && glGetAttribLocation(program, "pos") == 0);
    glGetActiveAttrib(program, 0, sizeof text, NULL, &size, &type, text);
    EXPECT(type == GL_FLOAT_VEC2 && strcmp(text, "pos") == 0);
    glGetActiveUniform(program, 0, sizeof text, NULL, &size, &type, text);
    EXPECT(type == GL_FLOAT_VEC3 && size == 2);
    glValidateProgram(program);
    glGetProgramiv(program, GL_VALIDATE_STATUS, &valid);
    glGetProgramInfoLog(program, sizeof text, &count, text);
    EXPECT(valid && (size_t)count == strlen(text));
    glGetShaderPrecisionFormat(GL_VERTEX_SHADER, GL_HIGH_FLOAT, range, &precision);
    EXPECT(precision >= 16);
}

/* No driver has a binary format of zero. */
static void offer_shader_binary(void)
{
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    no_error("before the deliberate one");
    glShaderBinary(1, &shader, 0, exact_noise(16, 0), 16);
    EXPECT(glGetError() != GL_NO_ERROR);
    glDeleteShader(shader);
}

static void frame(int n)
{
    static const GLfloat paint[] = {1.0f, 0.25f, 0.0f, 0.75f, 0.5f, 0.25f};
    GLuint program = glCreateProgram();
    GLuint vs = compile(glCreateShader(GL_VERTEX_SHADER), QUAD_VS100), fs = shader_from_pieces(n);
    glAttachShader(program, vs);
    glAttachShader(program, fs);
    glBindAttribLocation(program, 0, "pos");
    glLinkProgram(program);
    glUseProgram(linked(program));
    check_program(program);
    glUniform3fv(uniform(program, "paint"), 2, paint);
    draw_tile(0, 1);

    glUseProgram(0);
    glDeleteShader(vs);
    glDeleteShader(fs);
    glDeleteProgram(program);
    offer_shader_binary();
    glReleaseShaderCompiler();
}
