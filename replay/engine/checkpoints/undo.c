#include "replay/engine/checkpoints/undo.h"

#include "common/gl/state/state_table.h"

enum { MOST_STEPS = 1 << 18 };

/* The setter in settings_table that covers all that the command sets, or CMD_COUNT. */
static enum gl_command_id setter_for(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glBlendFunc:
        return CMD_glBlendFuncSeparate;
    case CMD_glStencilOp:
        return CMD_glStencilOpSeparate;
    case CMD_glBlendFuncSeparate:
    case CMD_glStencilOpSeparate:
    case CMD_glColorMask:
    case CMD_glCullFace:
    case CMD_glDepthFunc:
    case CMD_glDepthMask:
    case CMD_glFrontFace:
    case CMD_glLineWidth:
        return canonical;
    default:
        return CMD_COUNT;
    }
}

static bool sets_uniform(const struct gl_command *command)
{
    return command->param_count > 0 && command->params[0].object == OBJECT_LOCATION;
}

enum undoing undoing_of(const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    if (record_is_left_out(record) || (command->flags & COMMAND_QUERY) || command_is_for_people(command->canonical))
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
    case CMD_glEnable:
    case CMD_glDisable:
    case CMD_glScissor:
    case CMD_glViewport:
        return UNDO_BY_CALLS;
    default:
        return sets_uniform(command) || setter_for(command->canonical) != CMD_COUNT ? UNDO_BY_CALLS : UNDO_IMPOSSIBLE;
    }
}

bool undo_is_ruled_out(const struct capture_file *capture)
{
    static const enum gl_command_id indexed[] = {CMD_glEnablei,
                                                 CMD_glDisablei,
                                                 CMD_glBlendFunci,
                                                 CMD_glBlendFuncSeparatei,
                                                 CMD_glColorMaski,
                                                 CMD_glScissorArrayvOES,
                                                 CMD_glScissorIndexedOES,
                                                 CMD_glScissorIndexedvOES,
                                                 CMD_glViewportArrayvOES,
                                                 CMD_glViewportIndexedfOES,
                                                 CMD_glViewportIndexedfvOES,
                                                 CMD_glBeginConditionalRenderNV};
    array_for_each(id, &capture->records.commands)
        for (size_t i = 0; i < LENGTH(indexed); i++)
            if (gl_commands[*id].canonical == gl_commands[indexed[i]].canonical)
                return true;
    return false;
}

struct program_facts {
    variable_list uniforms;
    struct map by_location;
    bool only_draws; /* it is linked, and writes to no buffer or image */
};

static void facts_destroy(void *any)
{
    struct program_facts *facts = any;
    variables_finish(&facts->uniforms);
    map_finish(&facts->by_location, NULL);
    free(facts);
}

void undo_finish(struct undo_log *log)
{
    array_finish(&log->steps);
    map_finish(&log->programs, facts_destroy);
}

static bool has_resources(const struct gl_dispatch *gl, GLuint program, GLenum interface)
{
    GLint count = 0;
    if (gl->can.program_interface_queries)
        gl->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count > 0;
}

/* Of the program in use. Returns NULL for a pipeline, and for one that does more than draw. */
static const struct program_facts *facts_get(struct undo_log *log, struct replay *replay)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (!replay->current->program)
        return NULL;
    GLuint name = replay->current->program->name;
    struct program_facts *facts = map_get(&log->programs, name);
    if (!facts) {
        map_put(&log->programs, name, facts = NEW(struct program_facts));
        facts->only_draws = gl_program_integer(gl, name, GL_LINK_STATUS) &&
                            !has_resources(gl, name, GL_SHADER_STORAGE_BLOCK) &&
                            !has_resources(gl, name, GL_ATOMIC_COUNTER_BUFFER);
        if (facts->only_draws)
            variables_list(gl, name, GL_UNIFORM, &facts->uniforms);
        array_for_each(uniform, &facts->uniforms) {
            map_put_index(&facts->by_location, uniform->location, uniform - facts->uniforms.items);
            facts->only_draws &= variable_type_find(uniform->type) != NULL;
        }
    }
    return facts->only_draws ? facts : NULL;
}

static bool add(struct undo_log *log, struct gl_call call)
{
    array_add(&log->steps)->call = call;
    return true;
}

static bool note_uniforms(struct undo_log *log, struct replay *replay, const struct gl_call *call)
{
    const struct program_facts *facts = facts_get(log, replay);
    int64_t location = facts ? location_translate(replay, call, 0) : 0, count = gl_call_get(call, ROLE_COUNT, 1);
    uint32_t first;
    if (!facts || !map_get_index(&facts->by_location, location, &first))
        return location == -1;
    for (size_t i = first; i < facts->uniforms.count && (int64_t)(i - first) < count; i++) {
        const struct variable *uniform = &facts->uniforms.items[i];
        const struct variable_type *type = variable_type_find(uniform->type);
        struct undo_step *step = array_add(&log->steps);
        step->value = uniform_get(&replay->gl, replay->current->program->name, uniform->location, type);
        step->call = uniform_setter(type, uniform->location, &step->value);
    }
    return true;
}

/* An object that was deleted while bound cannot be bound again. */
static bool has_name(struct replay *replay, enum gl_object_kind kind, GLuint name)
{
    return !name || object_named(replay->current, kind, name);
}

static bool note_bind(struct undo_log *log, struct replay *replay, enum gl_command_id id, uint64_t place, GLuint name)
{
    struct gl_call call = {id, .args = {{.u = place}}};
    int last = gl_commands[id].param_count - 1;
    call.args[last].u = name;
    return has_name(replay, gl_commands[id].params[last].object, name) && add(log, call);
}

static bool note_uniform_buffer(struct undo_log *log, struct replay *replay, const struct gl_call *call)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct gl_call undo = {CMD_glBindBufferRange, .args = {call->args[0], call->args[1]}};
    GLint name = 0;
    if (call->args[0].u != GL_UNIFORM_BUFFER ||
        call->args[1].u >= (uint64_t)gl_integer(gl, GL_MAX_UNIFORM_BUFFER_BINDINGS))
        return false;
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, call->args[1].u, &name);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, call->args[1].u, &undo.args[3].i);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, call->args[1].u, &undo.args[4].i);
    undo.args[2].u = name;
    undo.id = undo.args[4].i ? CMD_glBindBufferRange : CMD_glBindBufferBase;
    return note_bind(log, replay, CMD_glBindBuffer, GL_UNIFORM_BUFFER, bound_buffer(gl, GL_UNIFORM_BUFFER)) &&
           has_name(replay, OBJECT_BUFFER, name) && add(log, undo);
}

static bool note_sampler(struct undo_log *log, struct replay *replay, uint64_t unit)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (unit >= (uint64_t)gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS))
        return false;
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    GLuint name = gl_integer(gl, GL_SAMPLER_BINDING);
    gl->ActiveTexture(active);
    return note_bind(log, replay, CMD_glBindSampler, unit, name);
}

static bool note_capability(struct undo_log *log, const struct gl_dispatch *gl, GLenum name)
{
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++)
        if (each->name == name && gl_provides(gl, &each->providers))
            return add(log,
                       (struct gl_call){gl->IsEnabled(name) ? CMD_glEnable : CMD_glDisable, .args = {{.u = name}}});
    return false;
}

static bool note_box(struct undo_log *log, const struct gl_dispatch *gl, enum gl_command_id id, GLenum pname)
{
    GLint box[4];
    gl->GetIntegerv(pname, box);
    return add(log, (struct gl_call){id, .args = {{.i = box[0]}, {.i = box[1]}, {.i = box[2]}, {.i = box[3]}}});
}

static bool note_setting(struct undo_log *log, const struct gl_dispatch *gl, enum gl_command_id setter)
{
    for (const struct setting *each = settings_table; each < settings_table + setting_count; each++)
        if (each->setter == setter)
            setting_read(gl, each, &array_add(&log->steps)->call);
    return true;
}

static bool note_call(struct undo_log *log, struct replay *replay, const struct gl_call *call)
{
    const struct gl_dispatch *gl = &replay->gl;
    enum gl_command_id id = gl_call_canonical(call);
    uint64_t first = call->args[0].u;
    switch (id) {
    case CMD_glActiveTexture:
        return add(log, (struct gl_call){id, .args = {{.u = gl_integer(gl, GL_ACTIVE_TEXTURE)}}});
    case CMD_glBindBuffer:
        return (first == GL_ARRAY_BUFFER || first == GL_ELEMENT_ARRAY_BUFFER || first == GL_UNIFORM_BUFFER) &&
               note_bind(log, replay, id, first, bound_buffer(gl, first));
    case CMD_glBindBufferBase:
    case CMD_glBindBufferRange:
        return note_uniform_buffer(log, replay, call);
    case CMD_glBindSampler:
        return note_sampler(log, replay, first);
    case CMD_glBindTexture:
        return texture_target_index(first) >= 0 && note_bind(log, replay, id, first, bound_texture(gl, first));
    case CMD_glBindVertexArray:
        return note_bind(log, replay, id, 0, gl_integer(gl, GL_VERTEX_ARRAY_BINDING));
    case CMD_glUseProgram:
        return !replay->current->deleted_program && (!replay->current->program || facts_get(log, replay)) &&
               note_bind(log, replay, id, 0, gl_integer(gl, GL_CURRENT_PROGRAM));
    case CMD_glEnable:
    case CMD_glDisable:
        return note_capability(log, gl, first);
    case CMD_glScissor:
    case CMD_glViewport:
        return note_box(log, gl, id, id == CMD_glScissor ? GL_SCISSOR_BOX : GL_VIEWPORT);
    default:
        return sets_uniform(&gl_commands[id]) ? note_uniforms(log, replay, call)
                                              : note_setting(log, gl, setter_for(id));
    }
}

bool undo_note(struct undo_log *log, struct replay *replay, const struct record *record)
{
    switch (undoing_of(record)) {
    case UNDO_NOTHING:
        return true;
    case UNDO_BY_PIXELS:
        return facts_get(log, replay);
    case UNDO_BY_CALLS:
        return log->steps.count < MOST_STEPS && note_call(log, replay, &record->call);
    default:
        return false;
    }
}

void undo_back_to(struct undo_log *log, struct replay *replay, size_t count)
{
    while (log->steps.count > count) {
        struct undo_step *step = &log->steps.items[--log->steps.count];
        undo_step_run(replay, step);
        if (step->call.id == CMD_glUseProgram)
            follow_program(replay, step->call.args[0].u);
    }
}
