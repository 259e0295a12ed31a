/* The sheet's vertex arrays and transform feedback. */
#include "common/gl/draw.h"
#include "replay/engine/program.h"
#include "replay/questions/state/sheet.h"

static void add_constant(struct sheet *sheet, GLuint index, const struct variable_type *type)
{
    const struct gl_dispatch *gl = sheet->gl;
    union uniform_value value = {0};
    if (type->base == GL_FLOAT)
        gl->GetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, value.f);
    else
        gl->GetVertexAttribIiv(index, GL_CURRENT_VERTEX_ATTRIB, value.i);
    for (int i = 0; i < 4; i++)
        type->base == GL_FLOAT ? put_float(sheet, value.f[i])
                               : put_integer(sheet, type->base == GL_INT ? (int64_t)value.i[i] : value.u[i]);
    sheet_add(sheet, "constant", !value.u[0] && !value.u[1] && !value.u[2] && value.f[3] == 1,
              origin_of(sheet->context, GL_CURRENT_VERTEX_ATTRIB, index));
}

static void add_array(struct sheet *sheet, const struct entity *array, GLuint index)
{
    const struct gl_dispatch *gl = sheet->gl;
    GLint components = attribute_integer(gl, index, GL_VERTEX_ATTRIB_ARRAY_SIZE);
    GLenum type = attribute_integer(gl, index, GL_VERTEX_ATTRIB_ARRAY_TYPE);
    bool is_integer = gl->can.integer_attributes && attribute_integer(gl, index, GL_VERTEX_ATTRIB_ARRAY_INTEGER);
    bool is_normalized = attribute_integer(gl, index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED);
    put_integer(sheet, components);
    put_enum(sheet, GROUP_VertexAttribPointerType, type);
    if (is_integer || is_normalized)
        put_text(sheet, is_integer ? "integer" : "normalized");
    sheet_add(sheet, "format", components == 4 && type == GL_FLOAT && !is_normalized,
              origin_of(array, GL_VERTEX_ATTRIB_ARRAY_TYPE, index));

    GLuint binding =
        gl->can.vertex_attrib_binding ? (GLuint)attribute_integer(gl, index, GL_VERTEX_ATTRIB_BINDING) : index;
    GLint relative = gl->can.vertex_attrib_binding ? attribute_integer(gl, index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET) : 0;
    if (binding != index) {
        put_integer(sheet, binding);
        sheet_add(sheet, "binding", false, origin_of(array, GL_VERTEX_ATTRIB_BINDING, index));
    }
    if (relative) {
        put_integer(sheet, relative);
        sheet_add(sheet, "relative offset", false, origin_of(array, GL_VERTEX_ATTRIB_ARRAY_TYPE, index));
    }

    /* The state history has the program's own offset or address, where the replay's GL has the address of a copy. */
    const struct entry *source = entity_entry(array, GL_VERTEX_BINDING_BUFFER, binding);
    int64_t set_by = origin_of(array, GL_VERTEX_BINDING_BUFFER, binding);
    GLint stride =
        attribute_integer(gl, index, GL_VERTEX_ATTRIB_ARRAY_STRIDE) ?: (GLint)attribute_size(components, type);
    if (gl->can.vertex_attrib_binding && array->name)
        gl->GetIntegeri_v(GL_VERTEX_BINDING_STRIDE, binding, &stride);
    if (!array->name && (!source || !source->object))
        put_text(sheet, "client memory");
    sheet_add_binding(sheet, "buffer", array, GL_VERTEX_BINDING_BUFFER, binding);
    if (source && source->object) {
        put_integer(sheet, source->values[0].i);
        sheet_add(sheet, "offset", source->values[0].i == 0, set_by);
    }
    put_integer(sheet, stride);
    sheet_add(sheet, "stride", !source, set_by);
    if (gl->VertexAttribDivisor) {
        const struct entry *divisor = entity_entry(array, GL_VERTEX_BINDING_DIVISOR, binding);
        put_integer(sheet, divisor ? divisor->values[0].i : 0);
        sheet_add(sheet, "divisor", !divisor || !divisor->values[0].i,
                  origin_of(array, GL_VERTEX_BINDING_DIVISOR, binding));
    }
}

/* A matrix takes a location for each column. */
static const struct variable *input_at(const variable_list *inputs, GLint index)
{
    array_for_each(input, inputs) {
        const struct variable_type *type = variable_type_find(input->type);
        if (type && index >= input->location && index < input->location + type->columns * input->size)
            return input;
    }
    return NULL;
}

static void add_attribute(struct sheet *sheet, const struct entity *array, GLint index, const struct variable *input)
{
    bool enabled = attribute_integer(sheet->gl, index, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
    if (!enabled && !input)
        return;
    struct bytes type = {0};
    sheet_enter(sheet, STAGE_VERTEX_INPUT, "attribute %d", index);
    if (input)
        glsl_type_text(&type, input->type);
    if (input && variable_type_find(input->type)->columns > 1)
        put_text(sheet, "%s %s[%d]", bytes_text(&type), input->name, index - input->location);
    else
        input ? put_text(sheet, "%s %s", bytes_text(&type), input->name) : put_text(sheet, "no input of the program");
    bytes_finish(&type);
    sheet_add_fact(sheet, "feeds", !input);
    put_bool(sheet, enabled);
    sheet_add(sheet, "enabled", !enabled, origin_of(array, GL_VERTEX_ATTRIB_ARRAY_ENABLED, index));
    if (enabled)
        add_array(sheet, array, index);
    else
        add_constant(sheet, index, variable_type_find(input->type));
}

void sheet_add_vertex_input(struct sheet *sheet)
{
    const struct gl_dispatch *gl = sheet->gl;
    const struct entity *array = history_vertex_array(sheet->history);
    const struct program_description *program = program_describe(
        sheet->replay,
        sheet->program_count && sheet->programs[0].stage == GL_VERTEX_SHADER ? sheet->programs[0].object : NULL);
    sheet_enter(sheet, STAGE_VERTEX_INPUT, NULL);
    if (gl->BindVertexArray)
        sheet_add_binding(sheet, "GL_VERTEX_ARRAY_BINDING", sheet->context, GL_VERTEX_ARRAY_BINDING, 0);
    sheet_add_binding(sheet, "GL_ELEMENT_ARRAY_BUFFER_BINDING", array, GL_ELEMENT_ARRAY_BUFFER_BINDING, 0);
    for (GLint index = 0; index < gl_integer(gl, GL_MAX_VERTEX_ATTRIBS); index++)
        add_attribute(sheet, array, index, input_at(&program->variables.attributes, index));
}

static void add_varyings(struct sheet *sheet, GLuint program)
{
    const struct gl_dispatch *gl = sheet->gl;
    GLint count = gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS);
    GLint room = gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH) + 1;
    char *name = memory_zeroed(room);
    for (GLint i = 0; i < count; i++) {
        gl->GetTransformFeedbackVarying(program, i, room, NULL, &(GLsizei){0}, &(GLenum){0}, name);
        put_text(sheet, "%s", name);
    }
    free(name);
    if (!count)
        return;
    sheet_add_fact(sheet, "varyings", false);
    put_enum(sheet, GROUP_NONE, gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE));
    sheet_add_fact(sheet, "GL_TRANSFORM_FEEDBACK_BUFFER_MODE", false);
}

void sheet_add_feedback(struct sheet *sheet)
{
    static const GLenum switches[] = {GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED};
    const struct gl_dispatch *gl = sheet->gl;
    if (!gl->can.transform_feedback)
        return;
    const struct entity *feedback = history_feedback(sheet->history);
    sheet_enter(sheet, STAGE_FEEDBACK, NULL);
    sheet_add_binding(sheet, "GL_TRANSFORM_FEEDBACK_BINDING", sheet->context, GL_TRANSFORM_FEEDBACK_BINDING, 0);
    for (size_t i = 0; i < LENGTH(switches); i++) {
        put_bool(sheet, gl_integer(gl, switches[i]));
        sheet_add(sheet, pname_text(switches[i]), !gl_integer(gl, switches[i]), origin_of(feedback, switches[i], 0));
    }
    for (int i = 0; i < sheet->program_count; i++)
        if (!sheet->programs[i].is_repeat)
            add_varyings(sheet, sheet->programs[i].object->name);
    for (GLint i = 0; i < gl_integer(gl, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++) {
        sheet_enter(sheet, STAGE_FEEDBACK, "binding %d", i);
        if (entity_bound(feedback, GL_TRANSFORM_FEEDBACK_BUFFER_START, i))
            sheet_add_range(sheet, GL_TRANSFORM_FEEDBACK_BUFFER, i);
    }
}
