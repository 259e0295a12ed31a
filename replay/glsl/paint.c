/* The code that follows the draw's own shader uses only operators and constructors, which no shader can redefine. */
#include "replay/glsl/paint.h"

#include "common/gl/program/glsl_tokens.h"

struct painter {
    struct output_places places;
    enum paint paint;
    struct bytes statements;
    const char *first_type; /* of the output for the first draw buffer, or NULL if there is none */
};

static bool is_integer(const char *type)
{
    return *type == 'i' || *type == 'u';
}

static void paint_output(struct painter *painter, const char *name, const char *type, int location)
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
    bool has_several = glsl_enables(shader, "GL_EXT_draw_buffers") || glsl_enables(shader, "GL_NV_draw_buffers");
    uint32_t elements = glsl_elements_used(shader, "gl_FragData");
    if (!elements)
        paint_output(painter, "gl_FragColor", "vec4", 0);
    for (int i = 0; i < MIN(has_several ? painter->places.draw_buffers : 1, 32); i++) {
        char *name = text_format("gl_FragData[%d]", i);
        if (elements >> i & 1)
            paint_output(painter, name, "vec4", i);
        free(name);
    }
}

static void paint_declared_outputs(struct painter *painter, const struct glsl_shader *shader)
{
    array_for_each(output, &shader->variables) {
        bool has_more = output->qualifiers & (GLSL_OUT | GLSL_INOUT);
        for (int i = 0; has_more && i < painter->places.draw_buffers; i++) {
            char *name = output->is_array ? text_format("%s[%d]", output->name, i) : text_copy(output->name);
            int location = painter->places.location(painter->places.user, name);
            if (location >= 0)
                paint_output(painter, name, output->type, location);
            has_more = location >= 0 && output->is_array;
            free(name);
        }
    }
}

static char *plain_source(int version)
{
    struct bytes out = {0};
    glsl_write_version(&out, version);
    bytes_printf(&out, version == 100 ? "void main() { gl_FragColor = vec4(1.0); }\n"
                                      : "out mediump vec4 glspy_out;\nvoid main() { glspy_out = vec4(1); }\n");
    return bytes_text(&out);
}

char *paint_source(const struct glsl_shader *shader, enum paint paint, struct output_places places)
{
    if (paint == PAINT_PLAIN)
        return plain_source(shader->version);
    struct painter painter = {places, paint, .first_type = NULL};
    bool has_builtins = shader->version == 100;
    (has_builtins ? paint_builtin_outputs : paint_declared_outputs)(&painter, shader);
    bool adds_output = paint == PAINT_WHITE && !painter.first_type;
    if (adds_output)
        bytes_printf(&painter.statements, "%s = vec4(1.0);\n", has_builtins ? "gl_FragData[0]" : "$out");
    char *code = text_format("%svoid main() {\n$main();\n%s}\n",
                             adds_output && !has_builtins ? "layout(location = 0) out mediump vec4 $out;\n" : "",
                             bytes_text(&painter.statements));
    bool can_paint = paint != PAINT_WHITE || !is_integer(painter.first_type ?: "vec4");
    char *source = can_paint ? glsl_wrap_main(shader, "", code) : NULL;
    free(code);
    bytes_finish(&painter.statements);
    return source;
}
