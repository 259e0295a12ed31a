#include "common/gl/override/constant_fragment.h"

#include "common/gl/override/discarding_fragment.h"
#include "common/gl/program/glsl_tokens.h"

#define MAGENTA "(1, 0, 1, 1)"

/* Keeps those extensions of the original that decide where its outputs go and how they are blended. */
static void write_extensions(struct bytes *out, const struct gl_dispatch *gl, const char *source, int version)
{
    static const char *const names[] = {"GL_EXT_draw_buffers", "GL_NV_draw_buffers", "GL_EXT_blend_func_extended"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (fragment_source_uses(gl, source, names[i]))
            bytes_printf(out, "#extension %s : enable\n", names[i]);
    if (version >= 130 && version <= 150)
        bytes_printf(out, "#extension GL_ARB_explicit_attrib_location : enable\n");
    if (gl->BlendBarrier && fragment_source_uses(gl, source, "blend_support_"))
        bytes_printf(out, "%slayout(blend_support_all_equations) out;\n",
                     version != 320 ? "#extension GL_KHR_blend_equation_advanced : enable\n" : "");
}

static void write_builtin_outputs(struct bytes *out, const struct fragment_outputs *outputs)
{
    bytes_printf(out, "void main() {\n");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "%s = vec4" MAGENTA ";\n", outputs->at[i].name);
    if (outputs->second_source)
        bytes_printf(out, "gl_SecondaryFrag%s = vec4(1);\n",
                     strchr(outputs->at[0].name ?: "[", '[') ? "DataEXT[0]" : "ColorEXT");
    bytes_printf(out, "}\n");
}

static void write_declared_outputs(struct bytes *out, const struct fragment_outputs *outputs)
{
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "layout(location = %d) out mediump %svec4 glspy_out%d;\n", i, outputs->at[i].prefix, i);
    if (outputs->second_source)
        bytes_printf(out, "layout(location = 0, index = 1) out mediump vec4 glspy_second;\n");
    bytes_printf(out, "void main() {\n%s", outputs->second_source ? "glspy_second = vec4(1);\n" : "");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "glspy_out%d = %svec4" MAGENTA ";\n", i, outputs->at[i].prefix);
    bytes_printf(out, "}\n");
}

/* A pipeline's stages must declare the same variables on both sides, and the new shader has no inputs. So it is
 * linked with the program of the stage before it, and in GLSL ES takes that stage's version. */
struct variant *constant_fragment_variant(const struct gl_dispatch *gl, const struct draw_programs *programs,
                                          const struct bytes *const *records, bool discards)
{
    int last = programs->count - 1, host = 0;
    const char *original = fragment_main_source(records[last]);
    if (!original)
        return NULL;
    int version = shader_version(gl, original);
    for (int i = 0; i <= last; i++) {
        for (const struct pipeline_stage *stage = pipeline_stages; stage->type != GL_FRAGMENT_SHADER; stage++) {
            const char *source = link_record_stage(records[i], stage->type);
            host = source ? i : host;
            version = source && glsl_version_is_es(version) ? shader_version(gl, source) : version;
        }
    }
    struct bytes out = {0};
    struct fragment_outputs outputs;
    fragment_outputs_find(&outputs, gl, programs->names[last], original);
    if (outputs.are_builtin && !glsl_version_is_es(version))
        version = MIN(version, 150); /* later ones keep gl_FragColor for their compatibility profile */
    glsl_write_version(&out, version);
    write_extensions(&out, gl, original, version);
    (outputs.are_builtin ? write_builtin_outputs : write_declared_outputs)(&out, &outputs);
    fragment_outputs_finish(&outputs);
    char *discarding =
        discards ? discarding_fragment_source(bytes_text(&out), version, &(struct fragment_outputs){0}) : NULL;
    struct variant *variant = variant_create(gl, programs->names[host], records[host],
                                             (struct variant_changes){.fragment = discarding ?: bytes_text(&out)});
    free(discarding);
    bytes_finish(&out);
    return variant;
}
