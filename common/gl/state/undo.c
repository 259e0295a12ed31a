#include "common/gl/state/undo.h"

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

bool state_change(struct state_undo *undo, struct gl_call call)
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

void state_change_at(struct state_undo *undo, GLenum pname, uint32_t index, const double *values)
{
    const struct gl_setting *setting = setting_find(pname);
    state_change(undo, setting_call(setting, setting_index_count(undo->gl, setting) > 1 ? index : ALL_INDICES, values));
}

GLuint state_bind_new(struct state_undo *undo, enum gl_object_kind kind, GLenum target)
{
    static const struct {
        enum gl_command_id generate, bind, delete;
    } commands[OBJECT_KIND_COUNT] = {
        [OBJECT_TEXTURE] = {CMD_glGenTextures, CMD_glBindTexture, CMD_glDeleteTextures},
        [OBJECT_BUFFER] = {CMD_glGenBuffers, CMD_glBindBuffer, CMD_glDeleteBuffers},
        [OBJECT_RENDERBUFFER] = {CMD_glGenRenderbuffers, CMD_glBindRenderbuffer, CMD_glDeleteRenderbuffers},
        [OBJECT_FRAMEBUFFER] = {CMD_glGenFramebuffers, CMD_glBindFramebuffer, CMD_glDeleteFramebuffers},
        [OBJECT_TRANSFORM_FEEDBACK] = {CMD_glGenTransformFeedbacks, CMD_glBindTransformFeedback,
                                       CMD_glDeleteTransformFeedbacks},
    };
    struct state_call *deletion = array_add(&undo->calls);
    deletion->call = gl_call_of(commands[kind].delete, (const double[]){1, 0});
    state_run(undo->gl, (struct gl_call){commands[kind].generate, .args = {{1}, {.u = (uintptr_t)deletion->data}}});
    GLuint name = deletion->data[0];
    state_change(undo, gl_call_of(commands[kind].bind, (const double[]){target, name}));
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
