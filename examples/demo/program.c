#include "program.h"

#include "debug.h"
#include "fail.h"

const char cover_vertex_source[] = GLSL_HEADER "out vec2 uv;\n"
                                               "void main() {\n"
                                               "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                               "    gl_Position = vec4(uv * 2.0 - 1.0, 1.0, 1.0);\n"
                                               "}\n";

static void attach_shader(GLuint program, const char *name, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    GLint compiled = 0;

    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fail(STATUS_FAILED, "a shader of '%s' does not compile: %s", name, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint program_create(const char *name, const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    GLint linked = 0;

    debug_label(GL_PROGRAM_KHR, program, name);
    attach_shader(program, name, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, name, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fail(STATUS_FAILED, "program '%s' does not link: %s", name, log);
    }

    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "image"), UNIT_IMAGE);
    glUniform1i(glGetUniformLocation(program, "shadow_map"), UNIT_SHADOW_MAP);
    glUniform1i(glGetUniformLocation(program, "bloom"), UNIT_BLOOM);
    GLuint view_block = glGetUniformBlockIndex(program, "View");
    if (view_block != GL_INVALID_INDEX)
        glUniformBlockBinding(program, view_block, BINDING_VIEW);
    return program;
}

void draw_cover(void)
{
    glBindVertexArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
