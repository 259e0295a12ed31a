/* The fragment shader of the null-fs override. */
#include "common/gl/program/variant.h"

#include "common/gl/program/fragment_outputs.h"
#include "common/gl/program/shaders.h"

#define MAGENTA "(1, 0, 1, 1)"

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

static void write_es100(struct bytes *out, const struct gl_dispatch *gl, const struct fragment_outputs *outputs,
                        const char *source)
{
    bool has_data = glsl_mentions(source, "gl_FragData");
    if (has_data && (gl->has.EXT_draw_buffers || gl->has.NV_draw_buffers))
        bytes_printf(out, "#extension GL_%s_draw_buffers : enable\n", gl->has.EXT_draw_buffers ? "EXT" : "NV");
    write_blend_extensions(out, gl, source, 100);
    bytes_printf(out, "void main() {\n");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "%s = vec4" MAGENTA ";\n", outputs->at[i].name);
    if (!has_data && gl->has.EXT_blend_func_extended && glsl_mentions(source, "gl_SecondaryFragColorEXT"))
        bytes_printf(out, "gl_SecondaryFragColorEXT = vec4(1);\n");
}

static void write_es300(struct bytes *out, const struct gl_dispatch *gl, const struct fragment_outputs *outputs,
                        const char *source, int version)
{
    bytes_printf(out, "#version %d es\n", version);
    write_blend_extensions(out, gl, source, version);
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "layout(location = %d) out mediump %svec4 glspy_out%d;\n", i, outputs->at[i].prefix, i);
    if (outputs->second_source)
        bytes_printf(out, "layout(location = 0, index = 1) out mediump vec4 glspy_second;\n");
    bytes_printf(out, "void main() {\n%s", outputs->second_source ? "glspy_second = vec4(1);\n" : "");
    for (int i = 0; i < MAX_COLOR_ATTACHMENTS; i++)
        if (outputs->at[i].name)
            bytes_printf(out, "glspy_out%d = %svec4" MAGENTA ";\n", i, outputs->at[i].prefix);
}

char *constant_fragment_source(const struct gl_dispatch *gl, GLuint program, const char *source)
{
    struct bytes out = {0};
    struct fragment_outputs outputs;
    int version = glsl_version(source);
    fragment_outputs_find(&outputs, gl, program, source, true);
    if (version == 100)
        write_es100(&out, gl, &outputs, source);
    else
        write_es300(&out, gl, &outputs, source, version);
    fragment_outputs_finish(&outputs);
    bytes_printf(&out, "}\n");
    return bytes_text(&out);
}
