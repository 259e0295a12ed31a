/* The state history's entries for uniforms, block bindings and pipelines. */
#include "common/gl/program/variables.h"
#include "replay/model/state_history/parts.h"

void program_forget_variables(struct entity *program)
{
    array_finish(&program->uniforms);
    array_finish(&program->blocks);
    map_finish(&program->locations, NULL);
    map_finish(&program->block_indices, NULL);
}

struct entity *history_program(const struct state_history *history, GLenum stage)
{
    return history_bound(history, GL_CURRENT_PROGRAM, 0)
               ?: entity_bound(history_bound(history, GL_PROGRAM_PIPELINE_BINDING, 0), stage, 0);
}

const struct entry *program_entry(const struct entity *program, GLenum interface, const char *name)
{
    if (!program)
        return NULL;
    const __typeof__(program->uniforms) *elements = interface == GL_UNIFORM ? &program->uniforms : &program->blocks;
    array_for_each(element, elements)
        if (strcmp(element->name, name) == 0)
            return entity_entry(program, interface, element - elements->items);
    return NULL;
}

static bool is_later_element(const char *name)
{
    const char *subscript = strrchr(name, '[');
    return subscript && name[strlen(name) - 1] == ']' && strcmp(subscript, "[0]") != 0;
}

/* The shim writes these after each link that succeeds, the uniforms first. */
static void learn_locations(struct state_history *history, struct entity *program, const struct record *record)
{
    const union gl_value *args = record->call.args;
    bool is_uniform = args[1].u == GL_UNIFORM;
    if (is_uniform) {
        program_forget_variables(program);
        map_finish(&program->entries, free);
        program->linked_by = history->call > 0 ? history->call - 1 : BEFORE_CAPTURE;
    }
    const GLint *locations = record_bytes(record, 4, 0);
    const char *name = record_bytes(record, 3, 1);
    if (!name || !locations || (!is_uniform && args[1].u != GL_UNIFORM_BLOCK))
        return;
    name = *array_add(&history->variable_names) = memory_copy(name, record->sizes[3]);
    const char *end = name + record->sizes[3];
    __typeof__(program->uniforms) *elements = is_uniform ? &program->uniforms : &program->blocks;
    for (size_t i = 0; i < record->sizes[4] / sizeof *locations && name < end; i++, name += strlen(name) + 1) {
        *array_add(elements) = (struct uniform_element){name, is_later_element(name)};
        map_put(is_uniform ? &program->locations : &program->block_indices, locations[i], (void *)elements->count);
    }
}

static void set_uniform(struct state_history *history, const struct record *record, int location)
{
    const struct gl_command *command = gl_call_command(&record->call);
    const union gl_value *args = record->call.args;
    struct entity *program = location ? history_object(history, OBJECT_PROGRAM, args[0].u)
                                      : history_involve(history, history_program(history, GL_ACTIVE_PROGRAM));
    size_t found = program ? (uintptr_t)map_get(&program->locations, args[location].i) : 0;
    int last = command->param_count - 1;
    bool is_array = command->params[last].rule != DATA_VALUE;
    size_t words = is_array ? command->params[last].factor : (size_t)(last - location);
    history->effect.sets_uniform = true;
    history->effect.uniform = found ? program->uniforms.items[found - 1].name : NULL;
    for (size_t i = 0; found && (int64_t)i < (is_array ? args[location + 1].i : 1); i++) {
        size_t element = found - 1 + i;
        if (element >= program->uniforms.count || (i && !program->uniforms.items[element].continues))
            break;
        union gl_value values[16 + 1];
        for (size_t n = 0; !is_array && n < words; n++)
            values[n].u = (uint32_t)args[location + 1 + n].u;
        values[words].u = is_array && last == location + 3 && args[location + 2].u; /* transposed */
        history_set(history, program, GL_UNIFORM, element, NULL,
                    is_array ? record_words(record, last, i * words, words, values) : values, words + 1);
    }
}

static void use_stages(struct state_history *history, struct entity *pipeline, const union gl_value *args)
{
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++)
        if (args[1].u & pipeline_stages[i].bit)
            history_set(history, pipeline, pipeline_stages[i].type, 0,
                        history_object(history, OBJECT_PROGRAM, args[2].u), args, 0);
}

bool history_follow_program(struct state_history *history, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    const union gl_value *args = record->call.args;
    for (int i = 0; i < 2 && i < command->param_count && (command->flags & COMMAND_STATE); i++) {
        if (command->params[i].object == OBJECT_LOCATION) {
            set_uniform(history, record, i);
            return true;
        }
    }
    struct entity *first = history->effect.objects.count && args[0].u ? history->effect.objects.items[0] : NULL;
    size_t block;
    switch (first ? command->canonical : CMD_COUNT) {
    case CMD_glspyLocations:
        learn_locations(history, first, record);
        return true;
    case CMD_glUniformBlockBinding:
        if ((block = (uintptr_t)map_get(&first->block_indices, args[1].u)))
            history_set(history, first, GL_UNIFORM_BLOCK, block - 1, NULL, args + 2, 1);
        return true;
    case CMD_glUseProgramStages:
        use_stages(history, first, args);
        return true;
    case CMD_glActiveShaderProgram:
        return history_set(history, first, GL_ACTIVE_PROGRAM, 0, history_object(history, OBJECT_PROGRAM, args[1].u),
                           args, 0);
    default:
        return false;
    }
}
