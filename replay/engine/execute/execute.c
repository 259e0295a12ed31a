/* Carries out the plan for one GL call: gives its arguments this driver's names and locations, and calls the driver. */
#include "common/base/clock.h"
#include "common/gl/call_data.h"
#include "replay/engine/edits/edit.h"
#include "replay/engine/execute/guard.h"

#define LONGEST_WAIT_NS (60 * NS_PER_SECOND)

const char *const *record_strings(struct replay *replay, const struct record *record, int index)
{
    const char *text = gl_pointer(record->call.args[index]);
    replay->strings.size = 0;
    for (int64_t i = 0; i < gl_call_get(&record->call, ROLE_COUNT, 0); i++, text += strlen(text) + 1)
        bytes_append(&replay->strings, &text, sizeof text);
    return (const char *const *)bytes_text(&replay->strings);
}

/* An object that is only deleted was never saved. One that the next loop needs is only unbound. */
static bool is_to_be_deleted(struct replay *replay, enum gl_object_kind kind, GLuint captured_name)
{
    const struct replay_object *object = object_captured(replay, kind, captured_name);
    if (object && object->outlasts_loop && kind == OBJECT_FRAMEBUFFER &&
        object->name == framebuffer_bindings_get(&replay->gl).draw)
        replay->gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    return object && !object->outlasts_loop;
}

static void translate_names(struct replay *replay, const struct gl_call *captured, struct gl_call *call, int index,
                            enum gl_object_kind kind)
{
    const struct gl_command *command = gl_call_command(captured);
    bool is_array = command->params[index].rule == DATA_ARRAY;
    size_t count = is_array ? call_array_length(captured, index) : 1;
    replay->names.size = 0;
    GLuint *names = (GLuint *)bytes_reserve(&replay->names, (count + 1) * sizeof *names);
    for (size_t i = 0; i < count && !(command->flags & COMMAND_GENERATES); i++) {
        GLuint name =
            is_array ? ((const GLuint *)gl_pointer(captured->args[index]))[i] : (GLuint)captured->args[index].u;
        bool is_spared = (command->flags & COMMAND_DELETES) && !is_to_be_deleted(replay, kind, name);
        names[i] = is_spared ? 0 : replay_translate_name(replay, kind, name);
    }
    call->args[index].u = is_array ? (uintptr_t)names : names[0];
}

/* Joins a shader's strings into one, since a word may run from one into the next. */
static void point_at_source(struct replay *replay, const struct record *record, struct gl_call *call, int index)
{
    const char *const *strings = record_strings(replay, record, index);
    union gl_value *count = &call->args[gl_call_find(call, ROLE_COUNT)];
    replay->source.size = 0;
    for (int64_t i = 0; i < count->i; i++)
        bytes_printf(&replay->source, "%s", strings[i]);
    hide_extra_macros(replay, bytes_text(&replay->source));
    call->args[index].u = (uintptr_t)&replay->source.data;
    count->i = 1;
}

static void *point_at_index_lists(struct replay *replay, const struct call_plan *plan, int index)
{
    uintptr_t start = plan->has_client_indices ? (uintptr_t)replay->client_indices.data : 0;
    replay->strings.size = 0;
    for (int64_t i = 0; i < gl_call_get(&plan->call, ROLE_DRAW_COUNT, 0); i++) {
        uintptr_t address = start + index_list_offset(&plan->call, index, i);
        bytes_append(&replay->strings, &address, sizeof address);
    }
    return replay->strings.data;
}

static void *point_at_read_memory(struct replay *replay, const struct gl_call *call)
{
    size_t size = pixel_call_size(call);
    replay->last_read_memory.size = 0;
    void *memory = memset(bytes_reserve(&replay->last_read_memory, size + 1), 0, size);
    replay->last_read = (struct pixels){gl_call_get(call, ROLE_WIDTH, 0), gl_call_get(call, ROLE_HEIGHT, 0),
                                        gl_call_get(call, ROLE_FORMAT, 0), gl_call_get(call, ROLE_TYPE, 0), memory};
    return memory;
}

/* Returns false if the call is to be left out. */
static bool fill_in_argument(struct replay *replay, const struct record *record, struct call_plan *plan, int index)
{
    const struct gl_call *captured = &record->call;
    union gl_value *value = &plan->call.args[index];
    switch (plan->sources[index]) {
    case ARGUMENT_LOCATION:
        value->i = location_translate(replay, captured, index);
        return value->i >= 0 || gl_call_command(captured)->params[index].object != OBJECT_UNIFORM_BLOCK;
    case ARGUMENT_SYNC:
        return (value->u = (uintptr_t)map_get(&replay->current->group->syncs, value->u));
    case ARGUMENT_IMAGE:
        return (value->u = (uintptr_t)map_get(&replay->images, value->u));
    case ARGUMENT_NAME:
    case ARGUMENT_NAMES:
        translate_names(replay, captured, &plan->call, index, gl_call_object_kind(captured, index));
        break;
    case ARGUMENT_STRINGS:
        if (captured->id == CMD_glShaderSource || gl_call_canonical(captured) == CMD_glCreateShaderProgramv)
            point_at_source(replay, record, &plan->call, index);
        else
            value->u = (uintptr_t)record_strings(replay, record, index);
        break;
    case ARGUMENT_INDEX_LISTS:
        value->u = (uintptr_t)point_at_index_lists(replay, plan, index);
        break;
    case ARGUMENT_FEW_VALUES:
        memset(replay->few_values, 0, sizeof replay->few_values);
        value->u = (uintptr_t)memcpy(replay->few_values, gl_pointer(*value), call_data_size(captured, index));
        break;
    case ARGUMENT_READ_MEMORY:
        value->u = (uintptr_t)point_at_read_memory(replay, captured);
        break;
    default:
        break;
    }
    return true;
}

static void omit_arguments(struct call_plan *plan)
{
    for (int i = 0, kept = 0; i < gl_call_command(&plan->call)->param_count; i++)
        if (plan->sources[i] != ARGUMENT_OMITTED)
            plan->call.args[kept++] = plan->call.args[i];
    plan->call.id = plan->command;
}

void execute_wait(struct replay *replay, const struct record *record)
{
    GLsync sync = map_get(&replay->current->group->syncs, record->call.args[0].u);
    if (sync)
        replay->gl.ClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, LONGEST_WAIT_NS);
}

/* Returns whether the call is put off. */
static bool delete_programs_late(struct replay *replay, const struct gl_call *call)
{
    struct replay_context *context = replay->current;
    if (call->id == CMD_glUseProgram && context->deleted_program && context->deleted_program != call->args[0].u) {
        replay->gl.DeleteProgram(context->deleted_program);
        context->deleted_program = 0;
    }
    if (call->id != CMD_glDeleteProgram || !context->program || context->program->name != call->args[0].u)
        return false;
    context->deleted_program = context->program->name;
    return true;
}

static bool edit_link(struct replay *replay, const struct gl_call *call, struct error *error)
{
    GLuint name = call->id == CMD_glLinkProgram                           ? call->args[0].u
                  : gl_call_canonical(call) == CMD_glCreateShaderProgramv ? call->result.u
                                                                          : 0;
    struct replay_object *program = name ? object_named(replay, OBJECT_PROGRAM, name) : NULL;
    return !program || shader_edits_relink(replay, program, error);
}

static void draw(struct replay *replay, const struct record *record, struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    /* llvmpipe 22.3 crashes on an index buffer that has no storage. */
    if ((id == CMD_glDrawElementsIndirect || id == gl_commands[CMD_glMultiDrawElementsIndirectEXT].canonical) &&
        bound_buffer(&replay->gl, GL_ELEMENT_ARRAY_BUFFER) &&
        !buffer_info_bound(&replay->gl, GL_ELEMENT_ARRAY_BUFFER).size) {
        replay_warn(replay, "its index buffer is empty, so it is left out");
        return;
    }
    struct draw_guard guard = guard_begin_draw(replay, record);
    gl_call_command(call)->invoke(replay->gl.functions[call->id], call);
    guard_end_draw(replay, guard);
}

static bool has_buffer(void *replay, GLenum target)
{
    return bound_buffer(replay_gl(replay), target);
}

static bool has_client_arrays(void *replay)
{
    return guard_has_client_arrays(replay);
}

bool replay_execute_call(struct replay *replay, const struct record *record, struct error *error)
{
    const struct gl_command *command = gl_call_command(&record->call);
    if (!replay->gl.functions[record->call.id]) {
        replay_warn(replay, "this driver lacks %s", command->name);
        return true;
    }
    const struct plan_state state = {replay, has_buffer, has_client_arrays, replay->client_indices.size};
    struct call_plan plan;
    enum plan_outcome outcome = call_plan_make(&plan, record, &state);
    replay->last_read = (struct pixels){0};
    if (outcome != PLAN_RUN)
        return outcome == PLAN_LEAVE_OUT || record_malformed(replay->capture, record, error);
    for (int i = 0; i < command->param_count; i++)
        if (plan.sources[i] != ARGUMENT_AS_PLANNED && !fill_in_argument(replay, record, &plan, i))
            return true;
    if (plan.command != plan.call.id)
        omit_arguments(&plan);

    struct pixel_store store;
    bool has_tight_pixels = plan.has_tight_pixels;
    if (has_tight_pixels)
        store = pixel_store_tighten(&replay->gl, plan.direction);
    if (command->flags & COMMAND_DRAW)
        draw(replay, record, &plan.call);
    else if (!delete_programs_late(replay, &plan.call))
        command->invoke(replay->gl.functions[plan.command], &plan.call);
    if (has_tight_pixels)
        pixel_store_restore(&replay->gl, &store);
    /* What the driver refused to make must not be taken to exist. */
    if (!(command->flags & (COMMAND_STATE | COMMAND_DRAW)) && !replay_check_error(replay, record))
        return true;
    shadow_follow(replay->gl.shadow, &plan.call);
    follow_call(replay, record, &plan.call);
    return !replay_is_edited(replay) || edit_link(replay, &plan.call, error);
}
