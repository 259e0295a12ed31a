/* The fragment shader of the null-fs override. */
#include "common/gl/variant.h"

#include "common/gl/glsl_tokens.h"
#include "common/gl/shaders.h"
#include "common/gl/targets.h"

#define MAGENTA "(1, 0, 1, 1)"

/* For each location, the letter before "vec4" ("", "i" or "u"), or NULL if nothing is written there. */
struct outputs {
    const char *prefixes[MAX_COLOR_ATTACHMENTS];
    bool second_source;
};

static void note_output(struct outputs *outputs, const struct gl_dispatch *gl, GLuint program, const char *name,
                        const char *prefix)
{
    GLint location = gl->GetFragDataLocation(program, name);
    if (location < 0 || location >= MAX_COLOR_ATTACHMENTS)
        return;
    if (gl->GetFragDataIndexEXT && gl->GetFragDataIndexEXT(program, name) == 1)
        outputs->second_source = true;
    else if (!outputs->prefixes[location])
        outputs->prefixes[location] = prefix;
}

static const char *prefix_of_type(const struct gl_dispatch *gl, GLuint program, const char *name,
                                  struct glsl_token type_word)
{
    if (gl->version < 31) {
        bool is_signed = glsl_is(type_word, "int") || strncmp(type_word.text, "ivec", 4) == 0;
        return is_signed ? "i" : glsl_is(type_word, "uint") || strncmp(type_word.text, "uvec", 4) == 0 ? "u" : "";
    }
    GLint type = GL_FLOAT;
    GLuint index = gl->GetProgramResourceIndex(program, GL_PROGRAM_OUTPUT, name);
    if (index != GL_INVALID_INDEX)
        gl->GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, index, 1, &(GLenum){GL_TYPE}, 1, NULL, &type);
    const struct variable_type *found = variable_type_find(type);
    return !found || found->base == GL_FLOAT ? "" : found->base == GL_INT ? "i" : "u";
}

/* ES 3.0 cannot list outputs, but says of any word in the source whether it is one. */
static struct outputs find_outputs(const struct gl_dispatch *gl, GLuint program, const char *source)
{
    struct outputs outputs = {0};
    for (struct glsl_token token = {source, 0}, previous = token; glsl_next(&token); previous = token) {
        if (!isalpha((unsigned char)*token.text) && *token.text != '_')
            continue;
        char *name = text_format("%.*s", (int)token.length, token.text);
        if (strncmp(name, "gl_", 3) != 0 && gl->GetFragDataLocation(program, name) >= 0) {
            const char *prefix = prefix_of_type(gl, program, name, previous);
            note_output(&outputs, gl, program, name, prefix);
            for (int i = 1; i < MAX_COLOR_ATTACHMENTS; i++) {
                char *element = text_format("%s[%d]", name, i);
                note_output(&outputs, gl, program, element, prefix);
                free(element);
            }
        }
        free(name);
    }
    return outputs;
}

static bool mentions(const char *source, const char *word)
{
    for (struct glsl_token token = {source, 0}; glsl_next(&token);)
        if (glsl_is(token, word))
            return true;
    return false;
}

/* Those extensions of the original that decide how its outputs are blended. */
static void write_blend_extensions(struct bytes *out, const struct gl_dispatch *gl, const char *source, int version)
{
    if (gl->has.EXT_blend_func_extended)
        bytes_printf(out, "#extension GL_EXT_blend_func_extended : enable\n");
    if (!strstr(source, "blend_support_") || !gl->BlendBarrier)
        return;
    if (version < 320)
        bytes_printf(out, "#extension GL_KHR_blend_equation_advanced : enable\n");
    bytes_printf(out, "layout(blend_support_all_equations) out;\n");
}

static void write_es100(struct bytes *out, const struct gl_dispatch *gl, const char *source)
{
    bool several = mentions(source, "gl_FragData") && (gl->has.EXT_draw_buffers || gl->has.NV_draw_buffers);
    if (several)
        bytes_printf(out, "#extension GL_%s_draw_buffers : enable\n", gl->has.EXT_draw_buffers ? "EXT" : "NV");
    write_blend_extensions(out, gl, source, 100);
    bytes_printf(out, "void main() {\n");
    uint32_t written = several ? 0 : 1;
    for (struct glsl_token token = {source, 0}; several && glsl_next(&token);) {
        if (!glsl_is(token, "gl_FragData") || !glsl_next(&token) || !glsl_next(&token))
            continue;
        long index = isdigit((unsigned char)*token.text) ? strtol(token.text, NULL, 10) : -1;
        written |= index >= 0 && index < MAX_COLOR_ATTACHMENTS ? 1u << index : UINT32_MAX;
    }
    for (int i = 0; several && i < gl_integer(gl, GL_MAX_DRAW_BUFFERS) && i < MAX_COLOR_ATTACHMENTS; i++)
        if (written >> i & 1)
            bytes_printf(out, "gl_FragData[%d] = vec4" MAGENTA ";\n", i);
    if (!several)
        bytes_printf(out, "gl_FragColor = vec4" MAGENTA ";\n");
    if (!several && gl->has.EXT_blend_func_extended && mentions(source, "gl_SecondaryFragColorEXT"))
        bytes_printf(out, "gl_SecondaryFragColorEXT = vec4(1);\n");
}

static void write_es300(struct bytes *out, const struct gl_dispatch *gl, GLuint program, const char *source,
                        int version)
{
    struct outputs outputs = find_outputs(gl, program, source);
    bytes_printf(out, "#version %d es\n", version);
    write_blend_extensions(out, gl, source, version);
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs.prefixes[i])
            bytes_printf(out, "layout(location = %d) out mediump %svec4 glspy_out%d;\n", i, outputs.prefixes[i], i);
    if (outputs.second_source)
        bytes_printf(out, "layout(location = 0, index = 1) out mediump vec4 glspy_second;\n");
    bytes_printf(out, "void main() {\n%s", outputs.second_source ? "glspy_second = vec4(1);\n" : "");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs.prefixes[i])
            bytes_printf(out, "glspy_out%d = %svec4" MAGENTA ";\n", i, outputs.prefixes[i]);
}

char *constant_fragment_source(const struct gl_dispatch *gl, GLuint program, const char *source)
{
    struct bytes out = {0};
    int version = glsl_version(source);
    if (version == 100)
        write_es100(&out, gl, source);
    else
        write_es300(&out, gl, program, source, version);
    bytes_printf(&out, "}\n");
    return bytes_text(&out);
}
