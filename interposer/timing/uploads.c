/* Counts the bytes that a program hands to GL. Writes to a persistent mapping are not seen. */
#include "common/gl/call_cost.h"
#include "common/gl/call_data.h"
#include "common/gl/image/readback.h"
#include "interposer/counters.h"
#include "interposer/intercept.h"

static int data_index(const struct gl_command *command)
{
    for (int i = 0; i < command->param_count; i++)
        if (command->params[i].rule == DATA_UNPACK || command->params[i].rule == DATA_COMPRESSED ||
            command->params[i].rule == DATA_ARRAY)
            return i;
    return -1;
}

static void on_upload(struct context *context, struct gl_call *call, const struct hook *next)
{
    int index = data_index(gl_call_command(call));
    size_t size = call->args[index].u ? call_data_size(call, index) : 0;
    if (size != SIZE_MAX)
        counter_add(&context->counters.upload_bytes, size);
    forward(context, call, next);
}

static void on_mapped_write(struct context *context, struct gl_call *call, const struct hook *next)
{
    const struct gl_dispatch *gl = &context->gl;
    enum gl_command_id id = gl_call_canonical(call);
    GLbitfield access = call_map_access(call);
    forward(context, call, next);
    if (gl_call_command(call)->result.rule != DATA_VALUE &&
        (!call->result.u ||
         (access & (GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_PERSISTENT_BIT_EXT)) != GL_MAP_WRITE_BIT))
        return;
    GLint64 size = call->args[2].i;
    if (id == CMD_glMapBufferOES)
        size = (GLint64)buffer_info_bound(gl, call->args[0].u).size;
    else if (id == CMD_glMapNamedBuffer)
        gl->GetNamedBufferParameteri64v(call->args[0].u, GL_BUFFER_SIZE, &size);
    counter_add(&context->counters.upload_bytes, size > 0 ? size : 0);
}

hook_function *upload_hook(enum gl_command_id canonical)
{
    const struct gl_command *command = &gl_commands[canonical];
    int index = data_index(command);
    switch (canonical) {
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
    case CMD_glFlushMappedBufferRange:
    case CMD_glMapNamedBuffer:
    case CMD_glMapNamedBufferRange:
    case CMD_glFlushMappedNamedBufferRange:
        return on_mapped_write;
    default:
        return index >= 0 && (command->params[index].rule != DATA_ARRAY || command_cost_kind(canonical) == COST_UPLOAD)
                   ? on_upload
                   : NULL;
    }
}
