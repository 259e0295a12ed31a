#include "replay/engine/checkpoints/undo_log.h"

#include "replay/engine/program.h"

enum { MOST_STEPS = 1 << 18 };

static bool sets_uniform(const struct gl_command *command)
{
    return command->param_count > 0 && command->params[0].object == OBJECT_LOCATION;
}

enum undoing undoing_of(const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    enum record_action action = record_action(record);
    if (action == ACTION_NONE || action == ACTION_ANNOTATE || action == ACTION_WAIT)
        return UNDO_NOTHING;
    if (command->flags & COMMAND_DRAW)
        return UNDO_BY_PIXELS;
    switch (command->canonical) {
    case CMD_glFlush:
    case CMD_glFinish:
        return UNDO_NOTHING;
    case CMD_glActiveTexture:
    case CMD_glBindBuffer:
    case CMD_glBindBufferBase:
    case CMD_glBindBufferRange:
    case CMD_glBindSampler:
    case CMD_glBindTexture:
    case CMD_glBindVertexArray:
    case CMD_glUseProgram:
        return UNDO_BY_CALLS;
    default:
        return sets_uniform(command) || settings_written_by(&record->call, (struct setting_write[2]){0})
                   ? UNDO_BY_CALLS
                   : UNDO_IMPOSSIBLE;
    }
}

void undo_finish(struct undo_log *log)
{
    array_finish(&log->undo.calls);
}

/* Describes the program in use. Returns NULL for a pipeline, and for a program that does more than draw. */
static const struct program_description *plain_program(const struct replay *replay)
{
    const struct program_description *program = program_describe(replay, replay->current->program);
    return program->is_linked && !program->writes_memory ? program : NULL;
}

static bool note_uniforms(struct undo_log *log, struct replay *replay, const struct gl_call *call)
{
    const struct program_description *program = plain_program(replay);
    int64_t location = program ? location_translate(replay, call, 0) : 0, count = gl_call_get(call, ROLE_COUNT, 1);
    uint32_t first;
    if (!program || !map_get_index(&program->uniforms_by_location, location, &first))
        return location == -1;
    for (size_t i = first; i < program->variables.uniforms.count && (int64_t)(i - first) < count; i++) {
        const struct variable *uniform = &program->variables.uniforms.items[i];
        const struct variable_type *type = variable_type_find(uniform->type);
        if (!type)
            break;
        union uniform_value value = uniform_get(&replay->gl, replay->current->program->name, uniform->location, type);
        state_undo_add(&log->undo, uniform_setter(type, uniform->location, NULL), &value);
    }
    return true;
}

static bool note_call(struct undo_log *log, struct replay *replay, const struct gl_call *call)
{
    size_t first = log->undo.calls.count;
    log->undo.gl = &replay->gl;
    if (sets_uniform(gl_call_command(call)))
        return note_uniforms(log, replay, call);
    if (call->id == CMD_glUseProgram &&
        (replay->current->deleted_program || (replay->current->program && !plain_program(replay))))
        return false;
    bool is_exact = state_save_before(&log->undo, call);
    /* An object that was deleted while bound cannot be bound again. */
    for (size_t i = first; is_exact && i < log->undo.calls.count; i++) {
        const struct gl_call *saved = &log->undo.calls.items[i].call;
        int object = state_call_object(saved);
        is_exact = object < 0 || !saved->args[object].u ||
                   object_named(replay, gl_call_object_kind(saved, object), saved->args[object].u);
    }
    return is_exact;
}

bool undo_note(struct undo_log *log, struct replay *replay, const struct record *record)
{
    switch (undoing_of(record)) {
    case UNDO_NOTHING:
        return true;
    case UNDO_BY_PIXELS:
        return plain_program(replay);
    case UNDO_BY_CALLS:
        return log->undo.calls.count < MOST_STEPS && note_call(log, replay, &record->call);
    default:
        return false;
    }
}

void undo_back_to(struct undo_log *log, struct replay *replay, size_t count)
{
    GLint program = gl_integer(&replay->gl, GL_CURRENT_PROGRAM);
    state_undo_to(&log->undo, count);
    if (gl_integer(&replay->gl, GL_CURRENT_PROGRAM) != program)
        follow_program(replay, gl_integer(&replay->gl, GL_CURRENT_PROGRAM));
}
