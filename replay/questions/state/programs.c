/* The state view's programs, and their uniforms by name and type. */
#include "replay/engine/program.h"
#include "replay/questions/state/state_view.h"

struct state_value *state_view_add_variable(struct state_view *view, const char *name, GLenum type,
                                            const union uniform_value *value, int64_t set_by)
{
    static const struct variable_type counter = {.base = GL_UNSIGNED_INT, .columns = 1, .rows = 1};
    const struct variable_type *known = variable_type_find(type) ?: &counter;
    bool is_bool = type >= GL_BOOL && type <= GL_BOOL_VEC4, is_zero = true;
    for (int i = 0; i < known->columns * known->rows; i++) {
        size_t comma = view->text.size;
        is_zero &= value->u[i] == 0;
        if (is_bool)
            put_bool(view, value->u[i]);
        else if (known->base == GL_FLOAT)
            put_float(view, value->f[i]);
        else
            put_integer(view, known->base == GL_INT ? (int64_t)value->i[i] : value->u[i]);
        if (i && i % known->rows == 0)
            view->text.data[comma] = ';';
    }
    struct state_value *added = state_view_add(view, name, is_zero, set_by);
    added->type = type;
    return added;
}

static void add_uniforms(struct state_view *view, const struct stage_program *program)
{
    state_view_enter(view, STATE_UNIFORMS,
                     view->has_several_programs ? SHORT_TEXT("%s program", shader_stage_name(program->stage)) : NULL);
    array_for_each(uniform, &program_describe(view->replay, program->object)->variables.uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type) ?: variable_type_find(GL_INT);
        union uniform_value value = uniform_get(view->gl, program->object->name, uniform->location, type);
        const struct entry *entry = program_entry(program->entity, GL_UNIFORM, uniform->name);
        state_view_add_variable(view, uniform->name, uniform->type, &value,
                                entry ? entry->set_by : program->entity->linked_by);
    }
}

void state_view_add_programs(struct state_view *view)
{
    const struct entity *pipeline = history_bound(view->history, GL_PROGRAM_PIPELINE_BINDING, 0);
    const struct entity *in_use = history_bound(view->history, GL_CURRENT_PROGRAM, 0);
    state_view_enter(view, STATE_PROGRAM, NULL);
    state_view_add_binding(view, "GL_CURRENT_PROGRAM", view->context, GL_CURRENT_PROGRAM, 0);
    if (view->gl->BindProgramPipeline)
        state_view_add_binding(view, "GL_PROGRAM_PIPELINE_BINDING", view->context, GL_PROGRAM_PIPELINE_BINDING, 0);
    for (size_t i = 0; pipeline && !in_use && i < LENGTH(pipeline_stages); i++)
        if (entity_bound(pipeline, pipeline_stages[i].type, 0))
            state_view_add_binding(view, shader_stage_name(pipeline_stages[i].type), pipeline, pipeline_stages[i].type,
                                   0);
    if (in_use && view->program_count && view->programs[0].object->linked.size) {
        for (int i = 0; i < view->program_count; i++)
            put_text(view, "%s", shader_stage_name(view->programs[i].stage));
        state_view_add(view, "stages", false, in_use->linked_by);
    }
    for (const struct stage_program *each = view->programs; each < view->programs + view->program_count; each++) {
        if (!each->is_repeat) {
            add_uniforms(view, each);
            state_view_add_blocks(view, each);
        }
    }
}
