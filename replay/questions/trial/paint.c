/* The code that follows the draw's own shader uses only operators and constructors, which no shader can redefine. */
#include "replay/questions/trial/paint.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/state/targets.h"

struct painter {
    const struct gl_dispatch *gl;
    enum paint paint;
    struct bytes statements;
    const char *first_type; /* of the output for the first draw buffer, or NULL if there is none */
};

static bool is_integer(const char *type)
{
    return *type == 'i' || *type == 'u';
}

static void paint_output(struct painter *painter, const char *name, const char *type, GLint location)
{
    char last = type[strlen(type) - 1];
    int components = isdigit((unsigned char)last) ? last - '0' : 1;
    painter->first_type = location == 0 ? type : painter->first_type;
    if (location != 0 && painter->paint == PAINT_WHITE)
        return;
    for (int i = 0; i < MIN(components, painter->paint == PAINT_OPPOSITE ? 4 : 3); i++) {
        char *channel = components > 1 ? text_format("%s[%d]", name, i) : text_copy(name);
        if (is_integer(type))
            bytes_printf(&painter->statements, "%s = ~%s;\n", channel, channel);
        else if (painter->paint == PAINT_WHITE)
            bytes_printf(&painter->statements, "%s = 1.0;\n", channel);
        else
            bytes_printf(&painter->statements, "%s = %s < 0.5 ? 0.9 : 0.1;\n", channel, channel);
        free(channel);
    }
}

static void paint_builtin_outputs(struct painter *painter, const struct glsl_shader *shader)
{
    bool has_several = (painter->gl->has.EXT_draw_buffers && glsl_enables(shader, "GL_EXT_draw_buffers")) ||
                       (painter->gl->has.NV_draw_buffers && glsl_enables(shader, "GL_NV_draw_buffers"));
    uint32_t elements = glsl_elements_used(shader, "gl_FragData");
    if (!elements)
        paint_output(painter, "gl_FragColor", "vec4", 0);
    for (int i = 0; i < MIN(has_several ? gl_integer(painter->gl, GL_MAX_DRAW_BUFFERS) : 1, 32); i++) {
        char *name = text_format("gl_FragData[%d]", i);
        if (elements >> i & 1)
            paint_output(painter, name, "vec4", i);
        free(name);
    }
}

static void paint_declared_outputs(struct painter *painter, const struct glsl_shader *shader, GLuint program)
{
    const struct gl_dispatch *gl = painter->gl;
    array_for_each(output, &shader->variables) {
        if (!(output->qualifiers & (GLSL_OUT | GLSL_INOUT)) ||
            (gl->GetFragDataIndexEXT && gl->GetFragDataIndexEXT(program, output->name) == 1))
            continue;
        for (int i = 0; i < (output->is_array ? MAX_COLOR_ATTACHMENTS : 1); i++) {
            char *name = output->is_array ? text_format("%s[%d]", output->name, i) : text_copy(output->name);
            GLint location = gl->GetFragDataLocation(program, name);
            if (location >= 0)
                paint_output(painter, name, output->type, location);
            free(name);
        }
    }
}

/* Returns NULL if white cannot go to the first draw buffer. */
static char *wrapped_source(const struct gl_dispatch *gl, const struct stage_description *fragment, enum paint paint)
{
    struct painter painter = {gl, paint, .first_type = NULL};
    bool has_builtins = fragment->shader->version == 100;
    if (has_builtins)
        paint_builtin_outputs(&painter, fragment->shader);
    else
        paint_declared_outputs(&painter, fragment->shader, fragment->program->name);
    bool adds_output = paint == PAINT_WHITE && !painter.first_type;
    if (adds_output)
        bytes_printf(&painter.statements, "%s = vec4(1.0);\n", has_builtins ? "gl_FragData[0]" : "$out");
    char *code = text_format("%svoid main() {\n$main();\n%s}\n",
                             adds_output && !has_builtins ? "layout(location = 0) out mediump vec4 $out;\n" : "",
                             bytes_text(&painter.statements));
    bool can_paint = paint != PAINT_WHITE || !is_integer(painter.first_type ?: "vec4");
    char *source = can_paint ? glsl_wrap_main(fragment->shader, "", code) : NULL;
    free(code);
    bytes_finish(&painter.statements);
    return source;
}

static char *plain_source(int version)
{
    struct bytes out = {0};
    glsl_write_version(&out, version);
    bytes_printf(&out, version == 100 ? "void main() { gl_FragColor = vec4(1.0); }\n"
                                      : "out mediump vec4 glspy_out;\nvoid main() { glspy_out = vec4(1); }\n");
    return bytes_text(&out);
}

/* A pipeline's stages must declare the same variables on both sides, and the plain shader has no inputs. So it is
 * linked with the program of the stage before it. */
struct variant *paint_variant_create(struct replay *replay, enum paint paint)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    const struct stage_description *stage =
        replay_describe_stage(replay, paint == PAINT_PLAIN ? replay_last_vertex_stage(replay) : GL_FRAGMENT_SHADER);
    if (!stage)
        return NULL;
    char *source = paint == PAINT_PLAIN ? plain_source(stage->shader->version) : wrapped_source(gl, stage, paint);
    struct variant *variant = source ? variant_create(gl, stage->program->name, &stage->program->linked,
                                                      (struct variant_changes){.fragment = source})
                                     : NULL;
    free(source);
    return variant;
}
