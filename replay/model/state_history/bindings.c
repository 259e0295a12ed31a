/* The state history's entries for bindings, and for what vertex arrays, framebuffers, textures and samplers hold. */
#include "common/gl/image/image.h"
#include "common/gl/state/texture_parameters.h"
#include "replay/model/state_history/parts.h"

static const union gl_value nothing[1];

static GLenum binding_of(GLenum buffer_target)
{
    const struct binding_point *point = buffer_target_find(buffer_target);
    return point ? point->binding : 0;
}

static struct entity *holder_of(struct state_history *history, GLenum buffer_target)
{
    return buffer_target == GL_ELEMENT_ARRAY_BUFFER ? history_vertex_array(history) : &history->current->own;
}

struct entity *history_buffer(struct state_history *history, GLenum target)
{
    return entity_bound(holder_of(history, target), binding_of(target), 0);
}

/* Each of the calls here names one object at most. */
static struct entity *named(const struct state_history *history)
{
    return history->effect.objects.count ? history->effect.objects.items[0] : NULL;
}

static bool set_binding(struct state_history *history, GLenum pname, uint32_t index)
{
    return history_set(history, &history->current->own, pname, index, named(history), nothing, 0);
}

static uint32_t active_unit(const struct state_history *history)
{
    return history_value(history, GL_ACTIVE_TEXTURE, GL_TEXTURE0) - GL_TEXTURE0;
}

static bool bind_texture(struct state_history *history, GLenum target)
{
    int index = texture_target_index(target);
    /* Binding an external texture again is how a program picks up its new contents. */
    history->effect.is_needed |= target == GL_TEXTURE_EXTERNAL_OES;
    return index >= 0 && set_binding(history, texture_targets[index].binding, active_unit(history));
}

static bool bind_indexed(struct state_history *history, const struct gl_call *call)
{
    struct history_context *context = history->current;
    GLenum target = call->args[0].u, pname = indexed_buffer_pname(target);
    struct entity *owner = target == GL_TRANSFORM_FEEDBACK_BUFFER ? history_feedback(history) : &context->own;
    bool is_new = !entity_entry(owner, pname, call->args[1].u);
    struct entry *entry = history_set(history, owner, pname, call->args[1].u, named(history), call->args + 3,
                                      gl_call_command(call)->param_count - 3);
    if (is_new && (target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER))
        *array_add(&context->writable) = entry;
    return set_binding(history, binding_of(target), 0);
}

static bool bind_framebuffer(struct state_history *history, GLenum target)
{
    if (target != GL_READ_FRAMEBUFFER)
        set_binding(history, GL_DRAW_FRAMEBUFFER_BINDING, 0);
    return target == GL_DRAW_FRAMEBUFFER || set_binding(history, GL_READ_FRAMEBUFFER_BINDING, 0);
}

static bool set_in_array(struct state_history *history, GLenum pname, uint32_t index, struct entity *buffer,
                         const union gl_value *values, size_t count)
{
    return history_set(history, history_involve(history, history_vertex_array(history)), pname, index, buffer, values,
                       count);
}

static bool set_format(struct state_history *history, const union gl_value *args, bool is_integer,
                       union gl_value offset)
{
    const union gl_value format[] = {args[1], args[2], {.u = is_integer ? 2 : args[3].u}, offset};
    return set_in_array(history, GL_VERTEX_ATTRIB_ARRAY_TYPE, args[0].u, NULL, format, LENGTH(format));
}

static bool set_pointer(struct state_history *history, const struct gl_call *call, bool is_integer)
{
    const union gl_value *args = call->args, *pointer = &args[gl_call_command(call)->param_count - 1],
                         *stride = pointer - 1;
    const union gl_value source[] = {*pointer, *stride};
    set_format(history, args, is_integer, nothing[0]);
    set_in_array(history, GL_VERTEX_ATTRIB_BINDING, args[0].u, NULL, args, 1);
    return set_in_array(history, GL_VERTEX_BINDING_BUFFER, args[0].u,
                        history_involve(history, history_buffer(history, GL_ARRAY_BUFFER)), source, LENGTH(source));
}

/* Only values that are given in the same way are compared. */
static bool set_current_attribute(struct state_history *history, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    union gl_value values[5] = {{.u = command->canonical}};
    bool is_known = true;
    if (!(command->flags & COMMAND_STATE) || strncmp(command->name, "glVertexAttrib", strlen("glVertexAttrib")) != 0)
        return false;
    if (command->params[1].rule == DATA_VALUE)
        memcpy(values + 1, record->call.args + 1, (command->param_count - 1) * sizeof *values);
    else
        is_known = record_words(record, 1, 0, command->params[1].factor, values + 1);
    return history_set(history, &history->current->own, GL_CURRENT_VERTEX_ATTRIB, record->call.args[0].u, NULL,
                       is_known ? values : NULL, LENGTH(values));
}

static bool follow_vertex_array(struct state_history *history, const struct record *record)
{
    const union gl_value *args = record->call.args;
    enum gl_command_id id = gl_call_canonical(&record->call);
    switch (id) {
    case CMD_glEnableVertexAttribArray:
    case CMD_glDisableVertexAttribArray:
        return set_in_array(history, GL_VERTEX_ATTRIB_ARRAY_ENABLED, args[0].u, NULL,
                            &(union gl_value){.u = id == CMD_glEnableVertexAttribArray}, 1);
    case CMD_glVertexAttribPointer:
    case CMD_glVertexAttribIPointer:
        return set_pointer(history, &record->call, id == CMD_glVertexAttribIPointer);
    case CMD_glVertexAttribFormat:
        return set_format(history, args, false, args[4]);
    case CMD_glVertexAttribIFormat:
        return set_format(history, args, true, args[3]);
    case CMD_glVertexAttribBinding:
        return set_in_array(history, GL_VERTEX_ATTRIB_BINDING, args[0].u, NULL, args + 1, 1);
    case CMD_glBindVertexBuffer:
        /* A stride of 0 means something else here than in a pointer, so the two never compare as equal. */
        return set_in_array(history, GL_VERTEX_BINDING_BUFFER, args[0].u, named(history),
                            (union gl_value[]){args[2], args[3], {0}}, 3);
    case CMD_glVertexAttribDivisor:
        set_in_array(history, GL_VERTEX_ATTRIB_BINDING, args[0].u, NULL, args, 1);
        return set_in_array(history, GL_VERTEX_BINDING_DIVISOR, args[0].u, NULL, args + 1, 1);
    case CMD_glVertexBindingDivisor:
        return set_in_array(history, GL_VERTEX_BINDING_DIVISOR, args[0].u, NULL, args + 1, 1);
    default:
        return set_current_attribute(history, record);
    }
}

/* The entry's values are the level, the layer or face (-1 for all), and the samples of an implicit resolve. */
static bool attach(struct state_history *history, const struct gl_call *call)
{
    struct entity *object = named(history);
    struct entity *framebuffer = history_involve(history, history_framebuffer(history, call->args[0].u));
    enum gl_command_id id = gl_call_canonical(call);
    int64_t layer = id == CMD_glFramebufferTexture        ? -1
                    : id == CMD_glFramebufferTextureLayer ? call->args[4].i
                    : id == CMD_glFramebufferTexture3DOES ? call->args[5].i
                                                          : texture_target_face(call->args[2].u);
    const union gl_value image[] = {
        {.i = gl_call_get(call, ROLE_LEVEL, 0)}, {.i = layer}, {.i = gl_call_get(call, ROLE_SAMPLES, 0)}};
    bool is_both = call->args[1].u == GL_DEPTH_STENCIL_ATTACHMENT;
    entity_follow_storage(&history->table, history_context_number(history), framebuffer, call, NULL);
    if (is_both)
        history_set(history, framebuffer, GL_DEPTH_ATTACHMENT, 0, object, image, LENGTH(image));
    return history_set(history, framebuffer, is_both ? GL_STENCIL_ATTACHMENT : call->args[1].u, 0, object, image,
                       LENGTH(image));
}

static bool set_in_framebuffer(struct state_history *history, GLenum target, GLenum pname, const union gl_value *values,
                               size_t count)
{
    return history_set(history, history_involve(history, history_framebuffer(history, target)), pname, 0, NULL, values,
                       count);
}

static bool set_draw_buffers(struct state_history *history, const struct record *record)
{
    union gl_value buffers[MAX_COLOR_ATTACHMENTS];
    size_t count = record->call.args[0].u < LENGTH(buffers) ? record->call.args[0].u : LENGTH(buffers);
    return set_in_framebuffer(history, GL_DRAW_FRAMEBUFFER, GL_DRAW_BUFFER0, record_words(record, 1, 0, count, buffers),
                              count);
}

static bool set_parameter(struct state_history *history, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    const union gl_value *args = record->call.args;
    if (!(command->flags & COMMAND_STATE) || command->param_count != 3 || command->params[1].role != ROLE_PNAME)
        return false;
    struct entity *owner = command->params[0].object == OBJECT_SAMPLER
                               ? named(history)
                               : history_involve(history, history_texture(history, args[0].u, active_unit(history)));
    bool is_border = args[1].u == GL_TEXTURE_BORDER_COLOR, is_known = true;
    union gl_value values[5] = {args[2], [4].u = is_border ? command->canonical : 0};
    if (command->params[2].rule != DATA_VALUE)
        is_known = record_words(record, 2, 0, is_border ? 4 : 1, values);
    if (!is_border)
        values[0].d = command->params[2].type == TYPE_FLOAT ? (double)values[0].f : (double)(GLint)values[0].i;
    if (owner)
        history_set(history, owner, args[1].u, 0, NULL, is_known ? values : NULL, LENGTH(values))->border_type =
            border_color_type(&record->call);
    return owner;
}

bool history_follow_binding(struct state_history *history, const struct record *record)
{
    const struct gl_call *call = &record->call;
    const union gl_value *args = call->args;
    switch (gl_call_canonical(call)) {
    case CMD_glBindBuffer:
        return args[0].u == GL_ELEMENT_ARRAY_BUFFER
                   ? set_in_array(history, GL_ELEMENT_ARRAY_BUFFER_BINDING, 0, named(history), nothing, 0)
                   : set_binding(history, binding_of(args[0].u), 0);
    case CMD_glBindBufferBase:
    case CMD_glBindBufferRange:
        return bind_indexed(history, call);
    case CMD_glBindTexture:
        return bind_texture(history, args[0].u);
    case CMD_glBindSampler:
        return set_binding(history, GL_SAMPLER_BINDING, args[0].u);
    case CMD_glBindImageTexture:
        return history_set(history, &history->current->own, GL_IMAGE_BINDING_NAME, args[0].u, named(history), args + 2,
                           5);
    case CMD_glBindFramebuffer:
        return bind_framebuffer(history, args[0].u);
    case CMD_glBindRenderbuffer:
        return set_binding(history, GL_RENDERBUFFER_BINDING, 0);
    case CMD_glBindVertexArray:
        return set_binding(history, GL_VERTEX_ARRAY_BINDING, 0);
    case CMD_glBindTransformFeedback:
        return set_binding(history, GL_TRANSFORM_FEEDBACK_BINDING, 0);
    case CMD_glBindProgramPipeline:
        return set_binding(history, GL_PROGRAM_PIPELINE_BINDING, 0);
    case CMD_glUseProgram:
        return set_binding(history, GL_CURRENT_PROGRAM, 0);
    case CMD_glBeginQuery:
    case CMD_glEndQuery:
        history_involve(history, history_bound(history, GL_CURRENT_QUERY, args[0].u));
        return history_set(history, &history->current->own, GL_CURRENT_QUERY, args[0].u,
                           gl_call_canonical(call) == CMD_glBeginQuery ? named(history) : NULL, NULL, 0);
    case CMD_glBeginConditionalRenderNV:
    case CMD_glEndConditionalRenderNV:
        return set_binding(history, CONDITION_BINDING, 0);
    case CMD_glDrawBuffers:
        return set_draw_buffers(history, record);
    case CMD_glReadBuffer:
        return set_in_framebuffer(history, GL_READ_FRAMEBUFFER, GL_READ_BUFFER, args, 1);
    case CMD_glFramebufferParameteri:
        return set_in_framebuffer(history, args[0].u, args[1].u, args + 2, 1);
    default:
        return command_attaches(gl_call_canonical(call))
                   ? attach(history, call)
                   : follow_vertex_array(history, record) || set_parameter(history, record);
    }
}

static void unbind_from(struct state_history *history, struct entity *owner, const struct entity *deleted)
{
    map_for_each(each, &owner->entries)
        if (((struct entry *)each->value)->object == deleted)
            history_set(history, owner, each->key >> 32, (uint32_t)each->key, NULL, NULL, 0);
}

void history_unbind(struct state_history *history, const struct entity *deleted)
{
    if (deleted->kind == OBJECT_PROGRAM || deleted->kind == OBJECT_SHADER || deleted->kind == OBJECT_QUERY)
        return;
    unbind_from(history, &history->current->own, deleted);
    unbind_from(history, history_vertex_array(history), deleted);
    unbind_from(history, history_feedback(history), deleted);
    unbind_from(history, history_framebuffer(history, GL_DRAW_FRAMEBUFFER), deleted);
    unbind_from(history, history_framebuffer(history, GL_READ_FRAMEBUFFER), deleted);
}
