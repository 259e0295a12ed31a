/* Runs one GL call: translates its names and points its pointers at the capture's data. */
#include "common/base/clock.h"
#include "common/format/limits.h"
#include "common/gl/call_data.h"
#include "common/gl/draw.h"
#include "common/gl/state/pixel_store.h"
#include "replay/engine/edits/edit.h"
#include "replay/engine/guard.h"

#define LONGEST_WAIT_NS (60 * NS_PER_SECOND)

static size_t count_strings(const struct record *record, int index)
{
    const char *data = record_has_data(record, index) ? gl_pointer(record->call.args[index]) : NULL;
    size_t count = 0;
    for (size_t i = 0; data && i < record->sizes[index]; i++)
        count += data[i] == '\0';
    return count;
}

static bool argument_is_whole(const struct record *record, int index, const struct gl_param *param)
{
    const struct gl_call *call = &record->call;
    bool has_data = record_has_data(record, index), is_null = !has_data && !call->args[index].u;
    switch (param->rule) {
    case DATA_STRING:
    case DATA_LABEL:
        return has_data || is_null;
    case DATA_STRINGS:
        return (int64_t)count_strings(record, index) == gl_call_get(call, ROLE_COUNT, 0);
    case DATA_PACK:
        return !has_data;
    case DATA_UNPACK:
    case DATA_COMPRESSED:
    case DATA_INDICES:
        return !has_data || record->sizes[index] >= call_data_size(call, index);
    default:
        if (has_data)
            return record->sizes[index] >= call_data_size(call, index);
        /* Only raw data may be left out. */
        return is_null &&
               (call_data_size(call, index) == 0 || (param->type == TYPE_VOID && param->rule != DATA_INDEX_LISTS));
    }
}

bool record_data_is_whole(const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    for (int i = 0; i < command->param_count; i++)
        if (command->params[i].rule > DATA_OFFSET && !argument_is_whole(record, i, &command->params[i]))
            return false;
    return true;
}

const char *const *record_strings(struct replay *replay, const struct record *record, int index)
{
    const char *text = gl_pointer(record->call.args[index]);
    replay->strings.size = 0;
    for (int64_t i = 0; i < gl_call_get(&record->call, ROLE_COUNT, 0); i++, text += strlen(text) + 1)
        bytes_append(&replay->strings, &text, sizeof text);
    return (const char *const *)bytes_text(&replay->strings);
}

enum outcome { RUN, SKIP, MALFORMED };

/* Joins a shader's strings into one, since a word may run from one into the next. */
static enum outcome point_at_source(struct replay *replay, const struct record *record, struct gl_call *call, int index)
{
    const char *const *strings = record_strings(replay, record, index);
    union gl_value *count = &call->args[gl_call_find(call, ROLE_COUNT)];
    replay->source.size = 0;
    for (int64_t i = 0; i < count->i; i++)
        bytes_printf(&replay->source, "%s", strings[i]);
    hide_extra_macros(replay, bytes_text(&replay->source));
    call->args[index].u = (uintptr_t)&replay->source.data;
    count->i = 1;
    return RUN;
}

/* What must be put back after a call. */
struct undo {
    struct pixel_store store;
    bool has_store;
    union uniform_value values; /* a driver may read four before it finds that the call takes one */
};

/* An object that is only deleted was never saved. One that the next loop needs is only unbound. */
static bool is_to_be_deleted(struct replay *replay, enum gl_object_kind kind, GLuint captured_name)
{
    const struct replay_object *object = object_captured(replay, kind, captured_name);
    if (object && object->outlasts_loop && kind == OBJECT_FRAMEBUFFER &&
        object->name == framebuffer_bindings_get(&replay->gl).draw)
        replay->gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    return object && !object->outlasts_loop;
}

static enum outcome translate_names(struct replay *replay, const struct gl_call *captured, struct gl_call *call,
                                    int index, enum gl_object_kind kind)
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
    return RUN;
}

static enum outcome translate_value(struct replay *replay, const struct gl_call *captured, struct gl_call *call,
                                    int index)
{
    const struct gl_param *param = &gl_call_command(captured)->params[index];
    if (param->object == OBJECT_LOCATION || param->object == OBJECT_UNIFORM_BLOCK) {
        call->args[index].i = location_translate(replay, captured, index);
        return param->object == OBJECT_UNIFORM_BLOCK && call->args[index].i < 0 ? SKIP : RUN;
    }
    if (param->object == OBJECT_SYNC) {
        call->args[index].u = (uintptr_t)map_get(&replay->current->group->syncs, captured->args[index].u);
        return call->args[index].u ? RUN : SKIP;
    }
    if (param->type == TYPE_IMAGE) {
        call->args[index].u = (uintptr_t)map_get(&replay->images, captured->args[index].u);
        return call->args[index].u ? RUN : SKIP;
    }
    return param->object == OBJECT_NONE
               ? RUN
               : translate_names(replay, captured, call, index, gl_call_object_kind(captured, index));
}

static enum outcome point_at_index_lists(struct replay *replay, const struct gl_call *captured, struct gl_call *call,
                                         int index)
{
    const GLsizei *counts = gl_pointer(captured->args[gl_call_find(captured, ROLE_COUNT)]);
    bool in_buffer = bound_buffer(&replay->gl, GL_ELEMENT_ARRAY_BUFFER);
    const struct bytes *own = &replay->client_indices;
    replay->strings.size = 0;
    for (int64_t i = 0; i < gl_call_get(captured, ROLE_DRAW_COUNT, 0); i++) {
        uint64_t offset, size = (uint64_t)counts[i] * index_size(gl_call_get(captured, ROLE_TYPE, 0));
        memcpy(&offset, (const char *)gl_pointer(captured->args[index]) + i * sizeof offset, sizeof offset);
        if (!in_buffer && (offset > own->size || size > own->size - offset))
            return MALFORMED;
        uintptr_t address = (in_buffer ? 0 : (uintptr_t)own->data) + offset;
        bytes_append(&replay->strings, &address, sizeof address);
    }
    call->args[index].u = (uintptr_t)replay->strings.data;
    return RUN;
}

static enum outcome point_at_read_memory(struct replay *replay, struct gl_call *call, int index, struct undo *undo)
{
    size_t size = pixel_call_size(call);
    if (pixel_store_buffer(&replay->gl, PIXELS_PACK))
        return RUN;
    if (size > LIMIT_BLOB_BYTES)
        return SKIP;
    replay->last_read_memory.size = 0;
    void *memory = memset(bytes_reserve(&replay->last_read_memory, size + 1), 0, size);
    replay->last_read = (struct pixels){call->args[2].i, call->args[3].i, call->args[4].u, call->args[5].u, memory};
    call->args[index].u = (uintptr_t)memory;
    *undo = (struct undo){pixel_store_tighten(&replay->gl, PIXELS_PACK), .has_store = true};
    return RUN;
}

static enum outcome translate_pointer(struct replay *replay, const struct record *record, struct gl_call *call,
                                      int index, struct undo *undo)
{
    const struct gl_dispatch *gl = &replay->gl;
    const struct gl_param *param = &gl_call_command(call)->params[index];
    bool has_data = record_has_data(record, index);
    switch (param->rule) {
    case DATA_OPAQUE:
    case DATA_DROPPED:
        call->args[index].u = 0;
        return RUN;
    case DATA_STRING:
    case DATA_LABEL:
        if (param->related >= 0)
            call->args[param->related].i = has_data ? (int64_t)strlen(gl_pointer(call->args[index])) : 0;
        return has_data || param->related >= 0 ? RUN : SKIP;
    case DATA_STRINGS:
        if (call->id == CMD_glShaderSource || gl_call_canonical(call) == CMD_glCreateShaderProgramv)
            return point_at_source(replay, record, call, index);
        call->args[index].u = (uintptr_t)record_strings(replay, record, index);
        return RUN;
    case DATA_UNPACK:
    case DATA_COMPRESSED:
        if (has_data || (record->flags & RECORD_SYNTHETIC))
            *undo = (struct undo){pixel_store_tighten(gl, PIXELS_UNPACK), .has_store = true};
        return has_data || !call->args[index].u || pixel_store_buffer(gl, PIXELS_UNPACK) ? RUN : SKIP;
    case DATA_PARAMETER:
    case DATA_CLEAR_VALUE:
        undo->values = (union uniform_value){0};
        call->args[index].u =
            (uintptr_t)memcpy(&undo->values, gl_pointer(call->args[index]), call_data_size(call, index));
        return RUN;
    case DATA_PACK:
        return point_at_read_memory(replay, call, index, undo);
    case DATA_INDICES:
        return has_data == !gl_integer(gl, GL_ELEMENT_ARRAY_BUFFER_BINDING) ? RUN : SKIP;
    case DATA_INDEX_LISTS:
        return point_at_index_lists(replay, &record->call, call, index);
    default:
        if (param->rule == DATA_ARRAY && !has_data && call_data_size(call, index) > 0 &&
            gl_call_canonical(call) != CMD_glBufferData && call->id != CMD_glBufferStorageEXT)
            return SKIP;
        return translate_value(replay, &record->call, call, index);
    }
}

/* The program went on because a fence was signalled, so the replay must not go on before. */
static void wait_as_program_did(struct replay *replay, const struct record *record)
{
    const struct gl_call *call = &record->call;
    GLsync sync = map_get(&replay->current->group->syncs, call->args[0].u);
    bool signalled = call->result.u == GL_ALREADY_SIGNALED || call->result.u == GL_CONDITION_SATISFIED;
    if (gl_call_canonical(call) == CMD_glGetSynciv)
        signalled = record_has_data(record, 4) && record->sizes[4] >= sizeof(GLint) &&
                    *(const GLint *)gl_pointer(call->args[4]) == GL_SIGNALED;
    if (sync && signalled)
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
    /* A driver may copy the whole range that a draw names, and the capture holds only what its indices reach. */
    if (guard.has_client_arrays && (id == CMD_glDrawRangeElements || id == CMD_glDrawRangeElementsBaseVertex)) {
        call->id = id == CMD_glDrawRangeElements ? CMD_glDrawElements : CMD_glDrawElementsBaseVertex;
        memmove(&call->args[1], &call->args[3], 4 * sizeof *call->args);
    }
    gl_call_command(call)->invoke(replay->gl.functions[call->id], call);
    guard_end_draw(replay, guard);
}

bool replay_execute_call(struct replay *replay, const struct record *record, struct error *error)
{
    const struct gl_command *command = gl_call_command(&record->call);
    if (!record->context)
        return replay_malformed(replay, record, error);
    if (command->canonical == CMD_glClientWaitSync || command->canonical == CMD_glGetSynciv)
        wait_as_program_did(replay, record);
    if ((command->flags & COMMAND_QUERY) || command->canonical == CMD_glClientWaitSync ||
        command_is_for_people(command->canonical))
        return true;
    gl_function function = replay->gl.functions[record->call.id];
    if (!function) {
        replay_warn(replay, "this driver lacks %s", command->name);
        return true;
    }

    struct gl_call call = record->call;
    struct undo undo;
    undo.has_store = false;
    replay->last_read = (struct pixels){0};
    enum outcome outcome = RUN;
    for (int i = 0; i < command->param_count && outcome == RUN; i++) {
        const struct gl_param *param = &command->params[i];
        if (param->rule != DATA_VALUE)
            outcome = translate_pointer(replay, record, &call, i, &undo);
        else if (param->object != OBJECT_NONE || param->type == TYPE_IMAGE)
            outcome = translate_value(replay, &record->call, &call, i);
    }
    if (outcome == RUN && command->canonical == CMD_glReadnPixels && undo.has_store)
        call.args[6].i = INT32_MAX;
    if (outcome == RUN && (command->flags & COMMAND_DRAW))
        draw(replay, record, &call);
    else if (outcome == RUN && !delete_programs_late(replay, &call))
        command->invoke(function, &call);
    if (undo.has_store)
        pixel_store_restore(&replay->gl, &undo.store);
    if (outcome != RUN)
        return outcome == SKIP || replay_malformed(replay, record, error);
    /* What the driver refused to make must not be taken to exist. */
    if (!(command->flags & (COMMAND_STATE | COMMAND_DRAW)) && !replay_check_error(replay, record))
        return true;
    shadow_follow(replay->gl.shadow, &call);
    follow_call(replay, record, &call);
    return !replay_is_edited(replay) || edit_link(replay, &call, error);
}
