#include "replay/questions/trial/paint.h"

#include <stdlib.h>

#include "common/gl/program/fragment_outputs.h"
#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/shaders.h"

bool source_may_discard(const char *source)
{
    return glsl_mentions(source, "discard") || glsl_mentions(source, "gl_SampleMask");
}

bool source_may_set_depth(const char *source)
{
    return glsl_mentions(source, "gl_FragDepth") || glsl_mentions(source, "gl_FragDepthEXT");
}

static void write_plain(struct bytes *out, int version)
{
    if (version == 100)
        bytes_printf(out, "void main() { gl_FragColor = vec4(1.0); }\n");
    else
        bytes_printf(out, "#version %d es\nout mediump vec4 glspy_out;\nvoid main() { glspy_out = vec4(1); }\n",
                     version);
}

void write_with_main_renamed(struct bytes *out, const char *source)
{
    const char *copied = source;
    for (struct glsl_token token = {source, 0}; glsl_next(&token);) {
        if (!glsl_is(token, "main"))
            continue;
        bytes_printf(out, "%.*sglspy_main", (int)(token.text - copied), copied);
        copied = token.text + token.length;
    }
    bytes_printf(out, "%s\n", copied);
}

static bool is_numeric_type(struct glsl_token word)
{
    return glsl_is(word, "float") || glsl_is(word, "int") || glsl_is(word, "uint") ||
           (word.length >= 4 && word.length <= 5 && strncmp(word.text + word.length - 4, "vec", 3) == 0);
}

/* Mesa finds "color[0]" for an output that is no array too, where that would name one channel. */
static int name_length(const char *source, const char *name)
{
    size_t length = strcspn(name, "[");
    bool is_plain = false;
    for (struct glsl_token token = {source, 0}, previous = token; glsl_next(&token); previous = token) {
        struct glsl_token next = token;
        if (token.length != length || strncmp(token.text, name, length) != 0 || !glsl_next(&next))
            continue;
        if (glsl_is(previous, "]") || (is_numeric_type(previous) && glsl_is(next, "[")))
            return (int)strlen(name);
        is_plain |= !glsl_is(next, "[");
    }
    return (int)(is_plain ? length : strlen(name));
}

/* These hold for a scalar and for any vector, since the source need not spell out the output's type. */
static void write_assignment(struct bytes *out, const char *source, const struct fragment_output *output,
                             enum paint paint)
{
    char *name = text_format("%.*s%s", name_length(source, output->name), output->name,
                             output->has_alpha && paint != PAINT_OPPOSITE ? ".rgb" : "");
    if (*output->prefix)
        bytes_printf(out, "%s = ~%s;\n", name, name);
    else if (paint == PAINT_WHITE)
        bytes_printf(out, "%s = max(step(0.0, %s), 1.0);\n", name, name);
    else
        bytes_printf(out, "%s = 0.9 - 0.8 * step(0.5, %s);\n", name, name);
    free(name);
}

/* Returns false if white cannot go to the first draw buffer. */
static bool write_wrapped(struct bytes *out, const char *source, const struct fragment_outputs *outputs,
                          enum paint paint)
{
    const struct fragment_output *first = &outputs->at[0];
    bool needs_output = paint == PAINT_WHITE && !first->name, is_old = glsl_version(source) == 100;
    write_with_main_renamed(out, source);
    if (needs_output && !is_old)
        bytes_printf(out, "layout(location = 0) out mediump vec4 glspy_out;\n");
    bytes_printf(out, "void main() {\nglspy_main();\n");
    if (needs_output)
        bytes_printf(out, "%s = vec4(1.0);\n", is_old ? "gl_FragData[0]" : "glspy_out");
    for (int i = 0; i < (paint == PAINT_WHITE ? 1 : MAX_COLOR_ATTACHMENTS); i++)
        if (outputs->at[i].name)
            write_assignment(out, source, &outputs->at[i], paint);
    bytes_printf(out, "}\n");
    return paint != PAINT_WHITE || needs_output || !*first->prefix;
}

char *paint_source(const struct gl_dispatch *gl, GLuint program, const char *source, enum paint paint, int attempt)
{
    struct bytes out = {0};
    bool is_either = glsl_mentions(source, "gl_FragData") && glsl_mentions(source, "gl_FragColor");
    bool written = attempt <= (paint != PAINT_PLAIN && is_either);
    if (written && paint == PAINT_PLAIN) {
        write_plain(&out, glsl_version(source));
    } else if (written) {
        struct fragment_outputs outputs;
        fragment_outputs_find(&outputs, gl, program, source, attempt == 0);
        written = write_wrapped(&out, source, &outputs, paint);
        fragment_outputs_finish(&outputs);
    }
    if (written)
        return bytes_text(&out);
    bytes_finish(&out);
    return NULL;
}
