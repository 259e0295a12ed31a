#include "common/gl/state/undo.h"

#include "common/base/message.h"

bool state_save_before(struct state_undo *undo, const struct gl_call *call)
{
    state_call_list *calls = &undo->calls;
    size_t first = calls->count;
    bool is_known = state_read_before(undo->gl, call, calls);
    if (!is_known)
        calls->count = first;
    for (size_t end = calls->count; first + 1 < end; first++, end--) {
        struct state_call swapped = calls->items[first];
        calls->items[first] = calls->items[end - 1];
        calls->items[end - 1] = swapped;
    }
    return is_known;
}

bool state_try_change(struct state_undo *undo, struct gl_call call)
{
    size_t before = undo->calls.count;
    if (!state_save_before(undo, &call))
        return false;
    const struct gl_call *saved = undo->calls.count == before + 1 ? &array_last(&undo->calls)->call : NULL;
    bool is_same = saved && saved->id == call.id;
    for (int i = 0; is_same && i < gl_call_command(&call)->param_count; i++)
        is_same = saved->args[i].u == call.args[i].u;
    if (is_same)
        undo->calls.count--;
    else
        state_run(undo->gl, call);
    return true;
}

void state_change(struct state_undo *undo, struct gl_call call)
{
    if (state_try_change(undo, call) || settings_written_by(&call, (struct setting_write[2]){0}))
        return;
    message("internal error: a %s of glspy's own cannot be taken back, so it is left out; please report this",
            gl_call_command(&call)->name);
    if (getenv("STRICT_STATE_CHANGES"))
        abort();
}

void state_change_at(struct state_undo *undo, GLenum pname, uint32_t index, const double *values)
{
    const struct gl_setting *setting = setting_find(pname);
    state_change(undo, setting_call(setting, setting_index_count(undo->gl, setting) > 1 ? index : ALL_INDICES, values));
}

const struct name_commands name_commands[OBJECT_KIND_COUNT] = {
    [OBJECT_BUFFER] = {CMD_glGenBuffers, CMD_glDeleteBuffers, CMD_glBindBuffer},
    [OBJECT_TEXTURE] = {CMD_glGenTextures, CMD_glDeleteTextures, CMD_glBindTexture},
    [OBJECT_RENDERBUFFER] = {CMD_glGenRenderbuffers, CMD_glDeleteRenderbuffers, CMD_glBindRenderbuffer},
    [OBJECT_SAMPLER] = {CMD_glGenSamplers, CMD_glDeleteSamplers, 0},
    [OBJECT_FRAMEBUFFER] = {CMD_glGenFramebuffers, CMD_glDeleteFramebuffers, CMD_glBindFramebuffer},
    [OBJECT_VERTEX_ARRAY] = {CMD_glGenVertexArrays, CMD_glDeleteVertexArrays, 0},
    [OBJECT_TRANSFORM_FEEDBACK] = {CMD_glGenTransformFeedbacks, CMD_glDeleteTransformFeedbacks,
                                   CMD_glBindTransformFeedback},
    [OBJECT_PROGRAM_PIPELINE] = {CMD_glGenProgramPipelines, CMD_glDeleteProgramPipelines, 0},
    [OBJECT_QUERY] = {CMD_glGenQueries, CMD_glDeleteQueries, 0},
};

void name_reserve(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name)
{
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    GLenum target = kind == OBJECT_TEXTURE ? GL_TEXTURE_2D : kind == OBJECT_BUFFER ? GL_ARRAY_BUFFER : GL_RENDERBUFFER;
    state_change(&undo, gl_call_of(name_commands[kind].bind, (const double[]){target, name}));
}

GLuint state_bind_new(struct state_undo *undo, enum gl_object_kind kind, GLenum target)
{
    struct state_call *deletion = array_add(&undo->calls);
    deletion->call = gl_call_of(name_commands[kind].delete, (const double[]){1, 0});
    state_run(undo->gl,
              (struct gl_call){name_commands[kind].generate, .args = {{1}, {.u = (uintptr_t)deletion->data}}});
    GLuint name = deletion->data[0];
    state_change(undo, gl_call_of(name_commands[kind].bind, (const double[]){target, name}));
    return name;
}

void state_undo_add(struct state_undo *undo, struct gl_call call, const void *data)
{
    struct state_call *added = array_add(&undo->calls);
    added->call = call;
    if (data)
        memcpy(added->data, data, sizeof added->data);
}

void state_undo_to(struct state_undo *undo, size_t count)
{
    while (undo->calls.count > count) {
        struct state_call *last = &undo->calls.items[--undo->calls.count];
        const struct gl_command *command = gl_call_command(&last->call);
        if (command->param_count > 0 && command->params[command->param_count - 1].rule != DATA_VALUE)
            last->call.args[command->param_count - 1].u = (uintptr_t)last->data;
        state_run(undo->gl, last->call);
    }
}

void state_undo(struct state_undo *undo)
{
    state_undo_to(undo, 0);
    array_finish(&undo->calls);
}
