#include "common/gl/program/fragment_outputs.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variables.h"

bool glsl_mentions(const char *source, const char *word)
{
    for (struct glsl_token token = {source, 0}; glsl_next(&token);)
        if (glsl_is(token, word))
            return true;
    return false;
}

/* Takes the name. The first that is noted for a location stays. */
static bool note_output(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                        struct fragment_output output)
{
    GLint location = gl->GetFragDataLocation(program, output.name);
    bool is_output = location >= 0 && location < MAX_COLOR_ATTACHMENTS;
    bool is_second = is_output && gl->GetFragDataIndexEXT && gl->GetFragDataIndexEXT(program, output.name) == 1;
    outputs->second_source |= is_second;
    if (is_output && !is_second && !outputs->at[location].name)
        outputs->at[location] = output;
    else
        free(output.name);
    return is_output;
}

static struct fragment_output type_of(const struct gl_dispatch *gl, GLuint program, const char *name,
                                      struct glsl_token type_word)
{
    if (!gl->can.program_interface_queries) {
        bool is_signed = glsl_is(type_word, "int") || strncmp(type_word.text, "ivec", 4) == 0;
        bool is_unsigned = glsl_is(type_word, "uint") || strncmp(type_word.text, "uvec", 4) == 0;
        return (struct fragment_output){NULL, is_signed ? "i" : is_unsigned ? "u" : "", glsl_is(type_word, "vec4")};
    }
    GLint type = GL_FLOAT;
    GLuint index = gl->GetProgramResourceIndex(program, GL_PROGRAM_OUTPUT, name);
    if (index != GL_INVALID_INDEX)
        gl->GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, index, 1, &(GLenum){GL_TYPE}, 1, NULL, &type);
    const struct variable_type *found = variable_type_find(type);
    const char *prefix = !found || found->base == GL_FLOAT ? "" : found->base == GL_INT ? "i" : "u";
    return (struct fragment_output){NULL, prefix, found && found->rows == 4};
}

/* ES 3.0 cannot list outputs, but says of any word in the source whether it is one. */
static void find_declared(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                          const char *source)
{
    for (struct glsl_token token = {source, 0}, previous = token; glsl_next(&token); previous = token) {
        if (!isalpha((unsigned char)*token.text) && *token.text != '_')
            continue;
        char *name = text_format("%.*s", (int)token.length, token.text);
        if (strncmp(name, "gl_", 3) != 0 && gl->GetFragDataLocation(program, name) >= 0) {
            struct fragment_output output = type_of(gl, program, name, previous);
            for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++) {
                output.name = text_format("%s[%d]", name, i);
                if (!note_output(outputs, gl, program, output))
                    break;
            }
            output.name = text_copy(name);
            note_output(outputs, gl, program, output);
        }
        free(name);
    }
}

static void find_fragment_data(struct fragment_outputs *outputs, const struct gl_dispatch *gl, const char *source)
{
    bool several = (gl->has.EXT_draw_buffers || gl->has.NV_draw_buffers) && strstr(source, "_draw_buffers");
    uint32_t written = 0;
    for (struct glsl_token token = {source, 0}; glsl_next(&token);) {
        if (!glsl_is(token, "gl_FragData") || !glsl_next(&token) || !glsl_next(&token))
            continue;
        long index = isdigit((unsigned char)*token.text) ? strtol(token.text, NULL, 10) : -1;
        written |= index >= 0 && index < MAX_COLOR_ATTACHMENTS ? 1u << index : UINT32_MAX;
    }
    for (int i = 0; i < (several ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1) && i < MAX_COLOR_ATTACHMENTS; i++)
        if (written >> i & 1)
            outputs->at[i] = (struct fragment_output){text_format("gl_FragData[%d]", i), "", true};
}

void fragment_outputs_find(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                           const char *source, bool prefer_data)
{
    *outputs = (struct fragment_outputs){0};
    if (glsl_version(source) != 100)
        find_declared(outputs, gl, program, source);
    else if (prefer_data && glsl_mentions(source, "gl_FragData"))
        find_fragment_data(outputs, gl, source);
    else
        outputs->at[0] = (struct fragment_output){text_copy("gl_FragColor"), "", true};
}

void fragment_outputs_finish(struct fragment_outputs *outputs)
{
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        free(outputs->at[i].name);
}
