#include "common/gl/override/discarding_fragment.h"

#include "common/gl/program/glsl_tokens.h"

static void write_with_main_renamed(struct bytes *out, const char *source)
{
    const char *written = source;
    glsl_for_each_token(token, source) {
        if (glsl_is(token, "main")) {
            bytes_printf(out, "%.*sglspy_", (int)(token.text - written), written);
            written = token.text;
        }
    }
    bytes_printf(out, "%s\n\n", written);
}

/* Overloads of glspy_sum add up the components of an output of any type. They call no built-in function, since the
 * shader may have taken its name. */
static void write_sums(struct bytes *out, bool has_integer_outputs)
{
    static const char *const scalars[] = {"float", "int", "uint"}, *const prefixes[] = {"", "i", "u"};
    for (int type = 0; type < (has_integer_outputs ? 3 : 1); type++) {
        bytes_printf(out, "mediump float glspy_sum(mediump %s v) { return float(v); }\n", scalars[type]);
        for (int size = 2; size <= 4; size++)
            bytes_printf(out, "mediump float glspy_sum(mediump %svec%d v) { return float(%.*s); }\n", prefixes[type],
                         size, 4 * size - 1, "v.x+v.y+v.z+v.w");
    }
}

char *discarding_fragment_source(const char *source, int version, const struct fragment_outputs *outputs)
{
    struct bytes out = {0};
    write_with_main_renamed(&out, source);
    if (version < 130 && !glsl_version_is_es(version))
        bytes_printf(&out, "#undef mediump\n#define mediump\n");
    write_sums(&out, version >= 130);
    /* The uniform is never set, so it is 0, and neither a number up to 1 nor a NaN is above 2. */
    bytes_printf(&out, "uniform mediump float glspy_zero;\n"
                       "void main() {\n"
                       "glspy_main();\n"
                       "mediump float glspy_all = 0.0");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(&out, " + glspy_sum(%s)", outputs->at[i].name);
    bytes_printf(&out, ";\n"
                       "if (!((glspy_all > 1.0 ? 1.0 : glspy_all) > glspy_zero + 2.0)) discard;\n"
                       "}\n");
    return bytes_text(&out);
}

struct variant *discarding_variant(const struct gl_dispatch *gl, GLuint program, const struct bytes *record)
{
    const char *original = fragment_main_source(record);
    if (!original)
        return NULL;
    struct fragment_outputs outputs;
    fragment_outputs_find(&outputs, gl, program, original);
    char *source = discarding_fragment_source(original, shader_version(gl, original), &outputs);
    struct variant *variant =
        variant_create(gl, program, record, (struct variant_changes){.fragment = source, .only_in_place_of = original});
    fragment_outputs_finish(&outputs);
    free(source);
    return variant;
}
