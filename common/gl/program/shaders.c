#include "common/gl/program/shaders.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"
#include "common/gl/program/variables.h"

static void append_log(struct bytes *log, GLuint name, PFNGLGETSHADERINFOLOGPROC get)
{
    enum { LONGEST_LOG = 1 << 16 };
    GLsizei length = 0;
    get(name, LONGEST_LOG, &length, (char *)bytes_reserve(log, LONGEST_LOG));
    log->size += length;
}

static GLuint compile(const struct gl_dispatch *gl, GLenum type, const char *source)
{
    GLuint shader = gl->CreateShader(type);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    return shader;
}

static bool compile_for_log(const struct gl_dispatch *gl, GLenum type, const char *source, struct bytes *log)
{
    GLuint shader = compile(gl, type, source);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled && log)
        append_log(log, shader, gl->GetShaderInfoLog);
    gl->DeleteShader(shader);
    return compiled;
}

/* #line can give many lines one number, so a log cannot be mapped back; the driver is asked again without it. If the
 * shader then compiles, the fault is in a #line directive itself. */
bool shader_compiles(const struct gl_dispatch *gl, GLenum type, const char *source, struct bytes *log)
{
    bool compiled = compile_for_log(gl, type, source, NULL);
    if (compiled || !log)
        return compiled;
    AUTO_FREE char *plain = text_copy(source);
    glsl_for_each_token(token, source)
        for (size_t i = 0; i < token.length && glsl_in_directive(token, "line"); i++)
            plain[token.text - source + i] = isspace((unsigned char)token.text[i]) ? token.text[i] : ' ';
    if (compile_for_log(gl, type, plain, log))
        compile_for_log(gl, type, source, log);
    return false;
}

void program_add_stage(const struct gl_dispatch *gl, GLuint program, GLenum type, const char *source)
{
    GLuint shader = compile(gl, type, source);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

void program_bind_attributes_like(const struct gl_dispatch *gl, GLuint program, GLuint original)
{
    AUTO(variables_finish) variable_list attributes = {0};
    variables_list(gl, original, GL_PROGRAM_INPUT, &attributes);
    array_for_each(attribute, &attributes)
        gl->BindAttribLocation(program, attribute->location, attribute->name);
}

GLuint program_link_or_delete(const struct gl_dispatch *gl, GLuint program, struct bytes *log)
{
    GLuint shaders[MAX_ATTACHED_SHADERS];
    GLsizei count = 0;
    gl->LinkProgram(program);
    gl->GetAttachedShaders(program, LENGTH(shaders), &count, shaders);
    while (count > 0)
        gl->DetachShader(program, shaders[--count]);
    if (gl_program_integer(gl, program, GL_LINK_STATUS))
        return program;
    if (log)
        append_log(log, program, gl->GetProgramInfoLog);
    gl->DeleteProgram(program);
    return 0;
}

GLuint program_build(const struct gl_dispatch *gl, const struct bytes *record, GLuint original, struct bytes *log)
{
    GLuint program = gl->CreateProgram();
    AUTO_FREE ARRAY(const char *) varyings = {0};
    GLenum mode = 0;
    bool compiled = true;
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        if (input.kind == LINK_STAGE && log)
            compiled &= shader_compiles(gl, input.value, input.text, log);
        if (input.kind == LINK_STAGE)
            program_add_stage(gl, program, input.value, input.text);
        else if (input.kind == LINK_OUTPUT && gl->BindFragDataLocationIndexedEXT)
            gl->BindFragDataLocationIndexedEXT(program, input.value, input.index, input.text);
        else if (input.kind == LINK_SEPARABLE && gl->ProgramParameteri)
            gl->ProgramParameteri(program, GL_PROGRAM_SEPARABLE, input.value);
        else if (input.kind == LINK_VARYING)
            *array_add(&varyings) = input.text, mode = input.value;
    }
    if (varyings.count && gl->TransformFeedbackVaryings)
        gl->TransformFeedbackVaryings(program, varyings.count, varyings.items, mode);
    if (original)
        program_bind_attributes_like(gl, program, original);
    return program_link_or_delete(gl, program, compiled ? log : NULL);
}

GLuint cover_program_create(const struct gl_dispatch *gl, const char *fragment_source)
{
    int version = glsl_version(fragment_source);
    AUTO_FREE struct bytes vertex_source = {0};
    glsl_write_version(&vertex_source, version);
    bytes_printf(&vertex_source,
                 "%s vec2 corner; %s vec2 place;\n"
                 "void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0.0, 1.0); }",
                 version == 100 ? "attribute" : "in", version == 100 ? "varying" : "out");
    GLuint program = gl->CreateProgram();
    program_add_stage(gl, program, GL_VERTEX_SHADER, bytes_text(&vertex_source));
    /* Desktop OpenGL would take a shader without a #version line for one of its own language. */
    AUTO_FREE char *versioned =
        gl->version.api == GL_API_DESKTOP ? text_format("#version 100\n%s", fragment_source) : NULL;
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, versioned ?: fragment_source);
    gl->BindAttribLocation(program, 0, "corner");
    return program_link_or_delete(gl, program, NULL);
}

/* The corners are in a buffer, since Mesa's null driver takes a client array for a buffer's structure and writes to it.
 */
void cover_draw_times(const struct gl_dispatch *gl, int times)
{
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    GLuint buffer;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    gl->VertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    gl->EnableVertexAttribArray(0);
    while (times-- > 0)
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    gl->DeleteBuffers(1, &buffer);
}

char *shader_source(const struct gl_dispatch *gl, GLuint shader)
{
    GLint length = 0;
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    char *source = memory_zeroed((size_t)length + 1);
    gl->GetShaderSource(shader, length + 1, NULL, source);
    return source;
}
