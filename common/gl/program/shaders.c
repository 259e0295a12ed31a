#include "common/gl/program/shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/array.h"
#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"

static void append_log(struct bytes *log, GLuint name, PFNGLGETSHADERINFOLOGPROC get)
{
    enum { LONGEST_LOG = 1 << 14 };
    GLsizei length = 0;
    get(name, LONGEST_LOG, &length, (char *)bytes_reserve(log, LONGEST_LOG));
    log->size += length;
}

static void add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source, struct bytes *log)
{
    GLuint shader = gl->CreateShader(type);
    GLint compiled = GL_TRUE;
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    if (log)
        gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        append_log(log, shader, gl->GetShaderInfoLog);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

void program_add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source)
{
    add_stage(gl, program, type, source, NULL);
}

void program_add_record(const struct gl_dispatch *gl, GLuint program, const struct bytes *record, struct bytes *log)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        if (input.kind == LINK_STAGE)
            add_stage(gl, program, input.value, input.text, log);
        else if (input.kind == LINK_OUTPUT && gl->BindFragDataLocationIndexedEXT)
            gl->BindFragDataLocationIndexedEXT(program, input.value, input.index, input.text);
    }
}

GLuint program_build(const struct gl_dispatch *gl, const struct bytes *record, struct bytes *log)
{
    GLuint program = gl->CreateProgram();
    size_t log_before = log->size;
    ARRAY(const char *) varyings = {0};
    GLenum mode = 0;
    struct link_input input;
    program_add_record(gl, program, record, log);
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        if (input.kind == LINK_SEPARABLE && gl->ProgramParameteri)
            gl->ProgramParameteri(program, GL_PROGRAM_SEPARABLE, input.value);
        if (input.kind == LINK_VARYING)
            *array_add(&varyings) = input.text, mode = input.value;
    }
    if (varyings.count && gl->TransformFeedbackVaryings)
        gl->TransformFeedbackVaryings(program, varyings.count, varyings.items, mode);
    array_finish(&varyings);
    gl->LinkProgram(program);
    if (gl_program_integer(gl, program, GL_LINK_STATUS))
        return program;
    if (log->size == log_before)
        append_log(log, program, gl->GetProgramInfoLog);
    gl->DeleteProgram(program);
    return 0;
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
