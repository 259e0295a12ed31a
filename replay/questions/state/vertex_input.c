/* The state view's vertex arrays and transform feedback. */
#include "common/gl/state/vertex_attributes.h"
#include "replay/engine/program.h"
#include "replay/questions/state/state_view.h"

static void add_constant(struct state_view *view, GLuint index, const struct variable_type *type)
{
    double value[4];
    vertex_attribute_constant(view->gl, index, type->base, value);
    for (int i = 0; i < 4; i++)
        type->base == GL_FLOAT ? put_float(view, (float)value[i]) : put_integer(view, (int64_t)value[i]);
    state_view_add(view, "constant", type->base == GL_FLOAT && !value[0] && !value[1] && !value[2] && value[3] == 1,
                   entry_set_by(view->context, GL_CURRENT_VERTEX_ATTRIB, index));
}

static void add_array(struct state_view *view, const struct entity *array, GLuint index)
{
    struct vertex_attribute attribute = vertex_attribute_get(view->gl, index);
    GLuint binding = attribute.binding;
    put_integer(view, attribute.components);
    put_enum(view, GROUP_VertexAttribPointerType, attribute.type);
    if (attribute.integer || attribute.normalized)
        put_text(view, attribute.integer ? "integer" : "normalized");
    state_view_add(view, "format", attribute.components == 4 && attribute.type == GL_FLOAT && !attribute.normalized,
                   entry_set_by(array, GL_VERTEX_ATTRIB_ARRAY_TYPE, index));
    if (binding != index) {
        put_integer(view, binding);
        state_view_add(view, "binding", false, entry_set_by(array, GL_VERTEX_ATTRIB_BINDING, index));
    }
    if (attribute.relative_offset) {
        put_integer(view, attribute.relative_offset);
        state_view_add(view, "relative offset", false, entry_set_by(array, GL_VERTEX_ATTRIB_ARRAY_TYPE, index));
    }

    /* The state history has the program's own offset or address, where the replay's GL has the address of a copy. */
    const struct entry *source = entity_entry(array, GL_VERTEX_BINDING_BUFFER, binding);
    int64_t set_by = entry_set_by(array, GL_VERTEX_BINDING_BUFFER, binding);
    if (!array->name && (!source || !source->object))
        put_text(view, "client memory");
    state_view_add_binding(view, "buffer", array, GL_VERTEX_BINDING_BUFFER, binding);
    if (source && source->object) {
        put_integer(view, source->values[0].i);
        state_view_add(view, "offset", source->values[0].i == 0, set_by);
    }
    put_integer(view, (int64_t)attribute.source.stride);
    state_view_add(view, "stride", !source, set_by);
    if (view->gl->VertexAttribDivisor) {
        const struct entry *divisor = entity_entry(array, GL_VERTEX_BINDING_DIVISOR, binding);
        put_integer(view, divisor ? divisor->values[0].i : 0);
        state_view_add(view, "divisor", !divisor || !divisor->values[0].i,
                       entry_set_by(array, GL_VERTEX_BINDING_DIVISOR, binding));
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

static void add_attribute(struct state_view *view, const struct entity *array, GLint index,
                          const struct variable *input)
{
    bool enabled = vertex_attribute_is_array(view->gl, index, NULL);
    if (!enabled && !input)
        return;
    AUTO_FREE struct bytes type = {0};
    state_view_enter(view, STATE_VERTEX_INPUT, SHORT_TEXT("attribute %d", index));
    if (input)
        glsl_type_text(&type, input->type);
    if (input && variable_type_find(input->type)->columns > 1)
        put_text(view, "%s %s[%d]", bytes_text(&type), input->name, index - input->location);
    else
        input ? put_text(view, "%s %s", bytes_text(&type), input->name) : put_text(view, "no input of the program");
    state_view_add_fact(view, "feeds", !input);
    put_bool(view, enabled);
    state_view_add(view, "enabled", !enabled, entry_set_by(array, GL_VERTEX_ATTRIB_ARRAY_ENABLED, index));
    if (enabled)
        add_array(view, array, index);
    else
        add_constant(view, index, variable_type_find(input->type));
}

void state_view_add_vertex_input(struct state_view *view)
{
    const struct gl_dispatch *gl = view->gl;
    const struct entity *array = history_vertex_array(view->history);
    const struct program_description *program = program_describe(
        view->replay,
        view->program_count && view->programs[0].stage == GL_VERTEX_SHADER ? view->programs[0].object : NULL);
    state_view_enter(view, STATE_VERTEX_INPUT, NULL);
    if (gl->BindVertexArray)
        state_view_add_binding(view, "GL_VERTEX_ARRAY_BINDING", view->context, GL_VERTEX_ARRAY_BINDING, 0);
    state_view_add_binding(view, "GL_ELEMENT_ARRAY_BUFFER_BINDING", array, GL_ELEMENT_ARRAY_BUFFER_BINDING, 0);
    for (GLint index = 0; index < gl_integer(gl, GL_MAX_VERTEX_ATTRIBS); index++)
        add_attribute(view, array, index, input_at(&program->variables.attributes, index));
}

static void add_varyings(struct state_view *view, GLuint program)
{
    const struct gl_dispatch *gl = view->gl;
    GLint count = gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS);
    GLint room = gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH) + 1;
    AUTO_FREE char *name = memory_zeroed(room);
    for (GLint i = 0; i < count; i++) {
        gl->GetTransformFeedbackVarying(program, i, room, NULL, &(GLsizei){0}, &(GLenum){0}, name);
        put_text(view, "%s", name);
    }
    if (!count)
        return;
    state_view_add_fact(view, "varyings", false);
    put_enum(view, GROUP_NONE, gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE));
    state_view_add_fact(view, "GL_TRANSFORM_FEEDBACK_BUFFER_MODE", false);
}

void state_view_add_feedback(struct state_view *view)
{
    static const GLenum switches[] = {GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED};
    const struct gl_dispatch *gl = view->gl;
    if (!gl->can.transform_feedback)
        return;
    const struct entity *feedback = history_feedback(view->history);
    state_view_enter(view, STATE_FEEDBACK, NULL);
    state_view_add_binding(view, "GL_TRANSFORM_FEEDBACK_BINDING", view->context, GL_TRANSFORM_FEEDBACK_BINDING, 0);
    for (size_t i = 0; i < LENGTH(switches); i++) {
        put_bool(view, gl_integer(gl, switches[i]));
        state_view_add(view, pname_text(switches[i]), !gl_integer(gl, switches[i]),
                       entry_set_by(feedback, switches[i], 0));
    }
    for (int i = 0; i < view->program_count; i++)
        if (!view->programs[i].is_repeat)
            add_varyings(view, view->programs[i].object->name);
    for (GLint i = 0; i < gl_integer(gl, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++) {
        state_view_enter(view, STATE_FEEDBACK, SHORT_TEXT("binding %d", i));
        if (entity_bound(feedback, GL_TRANSFORM_FEEDBACK_BUFFER_START, i))
            state_view_add_range(view, GL_TRANSFORM_FEEDBACK_BUFFER, i);
    }
}
