#include "common/gl/shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/gl/glsl_tokens.h"

void program_add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source)
{
    GLuint shader = gl->CreateShader(type);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

GLuint program_link_or_delete(const struct gl_dispatch *gl, GLuint program)
{
    GLuint shaders[8];
    GLsizei count = 0;
    gl->LinkProgram(program);
    gl->GetAttachedShaders(program, LENGTH(shaders), &count, shaders);
    while (count > 0)
        gl->DetachShader(program, shaders[--count]);
    if (gl_program_integer(gl, program, GL_LINK_STATUS))
        return program;
    gl->DeleteProgram(program);
    return 0;
}

int glsl_version(const char *source)
{
    struct glsl_token token = {source, 0};
    bool found =
        glsl_next(&token) && glsl_is(token, "#") && glsl_next(&token) && glsl_is(token, "version") && glsl_next(&token);
    return found ? (int)strtol(token.text, NULL, 10) : 100;
}

GLuint cover_program_create(const struct gl_dispatch *gl, const char *fragment_source)
{
    int version = glsl_version(fragment_source);
    char vertex_source[128];
    snprintf(vertex_source, sizeof vertex_source,
             "#version %d%s vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }", version,
             version == 100 ? "\nattribute" : " es\nin");
    GLuint program = gl->CreateProgram();
    program_add_stage(gl, program, GL_VERTEX_SHADER, vertex_source);
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, fragment_source);
    gl->BindAttribLocation(program, 0, "corner");
    return program_link_or_delete(gl, program);
}

void cover_draw(const struct gl_dispatch *gl)
{
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    gl->VertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    gl->EnableVertexAttribArray(0);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

char *shader_source(const struct gl_dispatch *gl, GLuint shader)
{
    GLint length = 0;
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    char *source = memory_zeroed((size_t)length + 1);
    gl->GetShaderSource(shader, length + 1, NULL, source);
    return source;
}
