/* What the driver's reflection does not tell, its compiler does: the shader is compiled with a small change that is an
 * error in only one of the possible cases. */
#include "common/gl/program/fragment_outputs.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "common/gl/program/variables.h"

int shader_version(const struct gl_dispatch *gl, const char *source)
{
    struct glsl_token first = {.text = source};
    bool has_version = glsl_next(&first) && glsl_in_directive(first, "version");
    return has_version || gl->version.api == GL_API_ES ? glsl_version(source) : 110;
}

const char *fragment_main_source(const struct bytes *record)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_STAGE && input.value == GL_FRAGMENT_SHADER && glsl_mentions(input.text, "main"))
            return input.text;
    return link_record_stage(record, GL_FRAGMENT_SHADER);
}

/* Frees the text. */
static bool compiles(const struct gl_dispatch *gl, char *text)
{
    bool compiled = shader_compiles(gl, GL_FRAGMENT_SHADER, text, NULL);
    free(text);
    return compiled;
}

/* Two numbers in a row are an error wherever the preprocessor leaves them. */
static bool survives_preprocessing(const struct gl_dispatch *gl, const char *source, struct glsl_token token)
{
    return (!token.directive || glsl_in_directive(token, "define") || glsl_in_directive(token, "extension")) &&
           !compiles(gl, text_format("%.*s0 0%s", (int)(token.text - source), source, token.text + token.length));
}

bool fragment_source_uses(const struct gl_dispatch *gl, const char *source, const char *beginning)
{
    glsl_for_each_token(token, source)
        if (glsl_starts_with(token, beginning) && survives_preprocessing(gl, source, token))
            return true;
    return false;
}

static void find_builtin(struct fragment_outputs *outputs, const struct gl_dispatch *gl, const char *source)
{
    uint32_t written = 0;
    glsl_for_each_token(token, source) {
        struct glsl_token index = token;
        if (!glsl_is(token, "gl_FragData") || !glsl_next(&index) || !glsl_next(&index))
            continue;
        unsigned long number = isdigit((unsigned char)*index.text) ? strtoul(index.text, NULL, 0) : 32;
        uint32_t elements = number < 32 && glsl_next(&index) && glsl_is(index, "]") ? 1u << number : UINT32_MAX;
        if ((elements & ~written) && survives_preprocessing(gl, source, token))
            written |= elements;
    }
    bool has_several =
        written > 1 && (shader_version(gl, source) > 100 ||
                        (gl->has.EXT_draw_buffers && fragment_source_uses(gl, source, "GL_EXT_draw_buffers")) ||
                        (gl->has.NV_draw_buffers && fragment_source_uses(gl, source, "GL_NV_draw_buffers")));
    for (int i = 0; i < MIN(has_several ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1, MAX_COLOR_ATTACHMENTS); i++)
        if (written >> i & 1)
            outputs->at[i] = (struct fragment_output){text_format("gl_FragData[%d]", i), ""};
    if (!written)
        outputs->at[0] = (struct fragment_output){text_copy("gl_FragColor"), ""};
    outputs->second_source = fragment_source_uses(gl, source, "gl_SecondaryFrag");
}

static bool allows(const struct gl_dispatch *gl, const char *source, const char *name, const char *operation)
{
    return compiles(gl, text_format("%s\n\n#undef %s\nvoid glspy_try() { %s%s; }", source, name, name, operation));
}

/* Returns the base type. ES 3.0 does not tell it, but multiplies only operands of the same one. */
static GLenum find_type(const struct gl_dispatch *gl, GLuint program, const char *source, const char *name,
                        bool *is_array)
{
    if (!gl->can.program_interface_queries) {
        *is_array = !allows(gl, source, name, "++");
        return allows(gl, source, name, *is_array ? "[0] *= 1.0" : " *= 1.0") ? GL_FLOAT
               : allows(gl, source, name, *is_array ? "[0] *= 1u" : " *= 1u") ? GL_UNSIGNED_INT
                                                                              : GL_INT;
    }
    GLint values[2] = {GL_FLOAT};
    gl->GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, gl->GetProgramResourceIndex(program, GL_PROGRAM_OUTPUT, name),
                             2, (GLenum[]){GL_TYPE, GL_NAME_LENGTH}, 2, NULL, values);
    *is_array = values[1] > (GLint)strlen(name) + 1; /* an array's name ends in [0] */
    return (variable_type_find(values[0]) ?: variable_type_find(GL_FLOAT))->base;
}

static void add_declared(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                         const char *source, const char *name)
{
    bool is_array;
    GLenum base = find_type(gl, program, source, name, &is_array);
    for (int i = 0; i < (is_array ? MAX_COLOR_ATTACHMENTS : 1); i++) {
        char *element = is_array ? text_format("%s[%d]", name, i) : text_copy(name);
        GLint location = gl->GetFragDataLocation(program, element);
        if (location >= 0 && location < MAX_COLOR_ATTACHMENTS && !outputs->at[location].name)
            outputs->at[location] = (struct fragment_output){element, base == GL_FLOAT ? ""
                                                                      : base == GL_INT ? "i"
                                                                                       : "u"};
        else
            free(element);
    }
}

/* ES 3.0 cannot list the outputs, but says of any word whether it is one. */
static void find_declared(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                          const char *source)
{
    glsl_for_each_token(token, source) {
        AUTO_FREE char *name = glsl_token_text(token);
        bool is_name = (isalpha((unsigned char)*name) || *name == '_') && !glsl_starts_with(token, "gl_");
        GLint location = is_name ? gl->GetFragDataLocation(program, name) : -1;
        if (location >= 0 && gl->GetFragDataIndexEXT && gl->GetFragDataIndexEXT(program, name) == 1)
            outputs->second_source = true;
        else if (location >= 0 && location < MAX_COLOR_ATTACHMENTS && !outputs->at[location].name)
            add_declared(outputs, gl, program, source, name);
    }
}

void fragment_outputs_find(struct fragment_outputs *outputs, const struct gl_dispatch *gl, GLuint program,
                           const char *source)
{
    *outputs = (struct fragment_outputs){0};
    int version = shader_version(gl, source);
    bool has_builtin =
        version < 130 || (!glsl_version_is_es(version) && (fragment_source_uses(gl, source, "gl_FragColor") ||
                                                           fragment_source_uses(gl, source, "gl_FragData")));
    outputs->are_builtin = has_builtin;
    if (has_builtin)
        find_builtin(outputs, gl, source);
    else
        find_declared(outputs, gl, program, source);
}

void fragment_outputs_finish(struct fragment_outputs *outputs)
{
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        free(outputs->at[i].name);
}
