/* What calls do to the objects that are bound: which ones they reach, their sizes, and the writes to buffers. */
#include "common/gl/program/variables.h"
#include "replay/model/state_history/parts.h"

/* As many as any driver can bind. */
enum { MOST_FEEDBACK_BUFFERS = 8 };

int64_t buffer_written_by(const struct entity *buffer, uint64_t offset, uint64_t size)
{
    for (size_t i = buffer->writes.count; i-- > 0;) {
        const struct buffer_write *write = &buffer->writes.items[i];
        if (write->offset < offset + size && offset < write->offset + write->size)
            return write->call;
    }
    return buffer->born;
}

static void note_write(struct state_history *history, struct entity *buffer, uint64_t offset, uint64_t size)
{
    if (!buffer)
        return;
    struct buffer_write *last = buffer->writes.count ? &buffer->writes.items[buffer->writes.count - 1] : NULL;
    bool is_again = last && last->offset == offset && last->size == size;
    *(is_again ? last : array_add(&buffer->writes)) = (struct buffer_write){offset, size, history->call};
}

static void expose(const struct state_history *history, struct entity *buffer)
{
    if (buffer && buffer->exposed_by[0] != history->call) {
        buffer->exposed_by[1] = buffer->exposed_by[0];
        buffer->exposed_by[0] = history->call;
    }
}

static void expose_buffers(struct state_history *history)
{
    array_for_each(entry, &history->current->writable)
        expose(history, (*entry)->object);
    const struct entity *feedback = history_feedback(history);
    const struct entry *active = entity_entry(feedback, GL_TRANSFORM_FEEDBACK_ACTIVE, 0);
    for (uint32_t i = 0; active && active->values[0].u && i < MOST_FEEDBACK_BUFFERS; i++)
        expose(history, entity_bound(feedback, GL_TRANSFORM_FEEDBACK_BUFFER_START, i));
}

static void follow_draw(struct state_history *history, const struct record *record)
{
    bool draws = gl_call_command(&record->call)->flags & COMMAND_DRAW;
    for (int i = draws ? 0 : MAX_DRAW_STAGES; i < MAX_DRAW_STAGES + !draws; i++)
        history_involve(history, history_program(history, pipeline_stages[i].type));
    if (draws)
        history_involve(history, history_vertex_array(history));
    if (gl_call_find(&record->call, ROLE_INDICES) >= 0)
        history_involve(history, history_buffer(history, GL_ELEMENT_ARRAY_BUFFER));
    if (gl_call_find(&record->call, ROLE_INDIRECT) >= 0)
        history_involve(history,
                        history_buffer(history, draws ? GL_DRAW_INDIRECT_BUFFER : GL_DISPATCH_INDIRECT_BUFFER));
    if (!record->error)
        expose_buffers(history);
}

/* GL_TEXTURE_BUFFER is a target of both kinds. */
static struct entity *bound_to_target(struct state_history *history, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    GLenum target = call->args[0].u;
    if (!command->param_count || command->params[0].role != ROLE_TARGET || (command->flags & COMMAND_PSEUDO) ||
        strncmp(command->name, "glBind", strlen("glBind")) == 0 || command->canonical == CMD_glGetInternalformativ)
        return NULL;
    if (target == GL_RENDERBUFFER)
        return history_bound(history, GL_RENDERBUFFER_BINDING, 0);
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        return history_framebuffer(history, target);
    if (texture_target_index(target) >= 0 && (target != GL_TEXTURE_BUFFER || strstr(command->name, "Tex")))
        return history_texture(history, target, history_value(history, GL_ACTIVE_TEXTURE, GL_TEXTURE0) - GL_TEXTURE0);
    return history_buffer(history, target);
}

static void follow_feedback(struct state_history *history, enum gl_command_id id)
{
    struct entity *feedback = history_involve(history, history_feedback(history));
    if (id == CMD_glBeginTransformFeedback || id == CMD_glEndTransformFeedback)
        history_set(history, feedback, GL_TRANSFORM_FEEDBACK_ACTIVE, 0, NULL,
                    &(union gl_value){.u = id == CMD_glBeginTransformFeedback}, 1);
    history_set(history, feedback, GL_TRANSFORM_FEEDBACK_PAUSED, 0, NULL,
                &(union gl_value){.u = id == CMD_glPauseTransformFeedback}, 1);
}

static void follow_writes(struct state_history *history, const struct record *record, struct entity *object)
{
    const struct gl_command *command = gl_call_command(&record->call);
    const union gl_value *args = record->call.args;
    const struct entry *mapped;
    switch (command->canonical) {
    case CMD_glBufferData:
    case CMD_glBufferStorageEXT:
        if (object)
            object->writes.count = 0;
        note_write(history, object, 0, args[1].u);
        break;
    case CMD_glBufferSubData:
        note_write(history, object, args[1].u, args[2].u);
        break;
    case CMD_glCopyBufferSubData:
        history_involve(history, history_buffer(history, args[0].u));
        note_write(history, history_involve(history, history_buffer(history, args[1].u)), args[3].u, args[4].u);
        break;
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
        if (object)
            history_set(history, object, GL_BUFFER_MAP_OFFSET, 0, NULL, args + 1, command->param_count > 2);
        break;
    case CMD_glspyMappedWrite:
        object = history_object(history, OBJECT_BUFFER, args[0].u);
        mapped = entity_entry(object, GL_BUFFER_MAP_OFFSET, 0);
        note_write(history, object, (mapped ? mapped->values[0].u : 0) + args[1].u, args[2].u);
        break;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        expose(history, history_involve(history, history_buffer(history, GL_PIXEL_PACK_BUFFER)));
        break;
    case CMD_glBeginTransformFeedback:
    case CMD_glEndTransformFeedback:
    case CMD_glPauseTransformFeedback:
    case CMD_glResumeTransformFeedback:
        follow_feedback(history, command->canonical);
        break;
    default:
        entity_follow_storage(&history->table, history_context_number(history), object, &record->call, NULL);
    }
}

void history_follow_contents(struct state_history *history, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    struct entity *object = history_involve(history, bound_to_target(history, &record->call));
    if ((command->flags & COMMAND_DRAW) || record_is_dispatch(record))
        follow_draw(history, record);
    if (command->flags & COMMAND_RENDERS)
        history_involve(history, history_framebuffer(history, GL_DRAW_FRAMEBUFFER));
    if (command->flags & COMMAND_READS_FRAMEBUFFER)
        history_involve(history, history_framebuffer(history, GL_READ_FRAMEBUFFER));
    if (command->param_count && command->params[0].object == OBJECT_LOCATION)
        history_involve(history, history_program(history, GL_ACTIVE_PROGRAM));
    int rule = command->param_count ? command->params[command->param_count - 1].rule : DATA_VALUE;
    if (rule == DATA_UNPACK || rule == DATA_COMPRESSED)
        history_involve(history, history_buffer(history, GL_PIXEL_UNPACK_BUFFER));
    if (!record->error && !(record->flags & RECORD_REPLACED))
        follow_writes(history, record, object);
}
