/* Records the program's calls, each with what must go before and after it in the file. */
#include "common/gl/call_data.h"
#include "interposer/capture/hitch.h"
#include "interposer/capture/save/saving.h"
#include "interposer/egl/images.h"
#include "interposer/egl/surfaces.h"
#include "interposer/errors.h"
#include "interposer/timing/frame_end.h"

SHIM_THREAD_LOCAL const struct gl_call *call_in_progress;

bool capture_is_inside_call(void)
{
    return call_in_progress;
}

static void describe_context(struct context *context, uint32_t surface)
{
    const struct gl_dispatch *gl = &context->gl;
    struct emitter facts = emitter_for(context, CHUNK_FACTS);
    bool robust = gl->GetGraphicsResetStatus && gl_integer(gl, GL_CONTEXT_ROBUST_ACCESS_EXT);
    emit_glspyContext(&facts, context->group->id, gl->version.number, robust, surface,
                      (const char *)gl->GetString(GL_RENDERER), (const char *)gl->GetString(GL_VERSION),
                      (const char *)gl->GetString(GL_EXTENSIONS));
}

static bool is_joined(const struct context *context)
{
    const struct surface *draw = context->draw, *read = context->read;
    return context->capture_serial == running_capture &&
           (draw ? draw->capture_serial == running_capture && draw->capture_id == context->captured_draw
                 : !context->captured_draw) &&
           (read ? read->capture_serial == running_capture && read->capture_id == context->captured_read
                 : !context->captured_read);
}

void recorder_join(struct context *context)
{
    if (is_joined(context))
        return;
    own_work_begin(context);
    bool is_new = context->capture_serial != running_capture;
    context->captured_draw = surface_join(context->draw);
    context->captured_read = surface_join(context->read);
    if (is_new) {
        context->capture_serial = running_capture;
        context->capture_id = ++recording.contexts;
        describe_context(context, context->captured_draw);
    }
    /* A context made during the capture is made at the same point of the replay. */
    struct emitter out =
        emitter_for(context, is_new && context->born_in_capture != running_capture ? CHUNK_STATE : CHUNK_FRAMES);
    emit_eglMakeCurrent(&out, context->captured_draw, context->captured_read);
    if (is_new)
        save_state(context, &out);
    else
        save_viewports(context, &out);
    if (is_new && settings.all_objects)
        save_all_objects(context);
    own_work_end(context);
}

/* For an argument that names one object or an array of them. */
static void for_each_name(struct context *context, const struct gl_call *call, int index,
                          void (*visit)(struct context *, enum gl_object_kind, GLuint, GLenum))
{
    enum gl_object_kind kind = gl_call_object_kind(call, index);
    GLenum target = kind == OBJECT_TEXTURE ? gl_call_get(call, ROLE_TARGET, 0) : 0;
    if (gl_call_command(call)->params[index].rule != DATA_ARRAY)
        visit(context, kind, call->args[index].u, target);
    else
        for (size_t i = 0; i < call_array_length(call, index); i++)
            visit(context, kind, ((const GLuint *)gl_pointer(call->args[index]))[i], target);
}

static void touch_arguments(struct context *context, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    for (int i = 0; i < command->param_count; i++) {
        enum gl_object_kind kind = command->params[i].object;
        if (kind == OBJECT_SYNC)
            touch_sync(context, gl_pointer(call->args[i]));
        else if (kind != OBJECT_NONE && kind <= OBJECT_RELATED)
            for_each_name(context, call, i, touch);
    }
}

static void before_call(struct context *context, const struct gl_call *call)
{
    unsigned flags = gl_call_command(call)->flags;
    recorder_join(context);
    if (flags & (COMMAND_QUERY | COMMAND_INERT | COMMAND_UNSUPPORTED | COMMAND_GENERATES | COMMAND_DELETES))
        return;
    touch_arguments(context, call);
    if (flags & COMMAND_STATE)
        return;
    if (flags & (COMMAND_RENDERS | COMMAND_READS_FRAMEBUFFER))
        surfaces_before_access(context, call);
    if (recording.mappings.count && (flags & (COMMAND_DRAW | COMMAND_READS_BUFFERS))) {
        hitch_own_time_begin();
        mappings_sync(context);
        hitch_own_time_end();
    }
    if (recording.foreign_textures.count && (flags & (COMMAND_DRAW | COMMAND_READS_FRAMEBUFFER)))
        foreign_textures_refresh(context);
    mapping_before_call(context, call);
}

/* Writes what the replay needs before it can run the call, and may change how the call is recorded. */
static void write_preface(struct context *context, struct record *record)
{
    const struct gl_call *call = &record->call;
    const struct gl_command *command = gl_call_command(call);
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    if (command->flags & COMMAND_DRAW) {
        client_arrays_record(context, call);
    } else if (call->id == CMD_glLinkProgram) {
        save_attribute_locations(context, &out, call->args[0].u);
    } else if (command->canonical == CMD_glProgramBinary) {
        record->flags |= save_binary_as_sources(context, &out, call->args[0].u) ? RECORD_REPLACED : 0;
    } else if (command->param_count > 1 && command->params[1].type == TYPE_IMAGE) {
        own_work_begin(context);
        struct texture *target = texture_bound(context, call->args[0].u);
        target->object.capture_serial = running_capture;
        image_save(context, &out, target);
        record->call.args[1].u = target->image->capture_id;
        own_work_end(context);
    }
}

static void write_sequel(struct context *context, const struct gl_call *call)
{
    const struct gl_command *command = gl_call_command(call);
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    recording.rendered |= (command->flags & COMMAND_RENDERS) != 0;
    if (command->flags & (COMMAND_DRAW | COMMAND_STATE))
        return;
    if (command_generates_names(command))
        for_each_name(context, call, 1, adopt);
    if (command->result.object == OBJECT_SYNC)
        adopt_sync(gl_pointer(call->result));
    else if (command->result.object != OBJECT_NONE)
        adopt(context, command->result.object, call->result.u, 0);

    switch (command->canonical) {
    case CMD_glLinkProgram:
    case CMD_glProgramBinary:
        save_locations(context, &out, call->args[0].u);
        break;
    case CMD_glCreateShaderProgramv:
        save_locations(context, &out, call->result.u);
        break;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        read_pixels_record(context, call);
        break;
    case CMD_glEndTransformFeedback:
        feedback_after_end(context, &out);
        break;
    case CMD_glDeleteSync:
        forget_sync(gl_pointer(call->args[0]));
        break;
    case CMD_glDispatchCompute:
    case CMD_glDispatchComputeIndirect:
        recording.rendered = true;
        break;
    default:
        mapping_after_call(context, call);
    }
}

static void record_call(struct context *context, const struct gl_call *call, GLenum error)
{
    const struct gl_command *command = gl_call_command(call);
    struct record record;
    record.call.id = call->id;
    record.call.result = call->result;
    memcpy(record.call.args, call->args, command->param_count * sizeof *call->args);
    record.context = context->capture_id;
    record.error = error;
    record.flags = record.has_data = 0;

    bool dispatches = call->id == CMD_glDispatchCompute || call->id == CMD_glDispatchComputeIndirect;
    if (settings.stacks && ((command->flags & COMMAND_RENDERS) || dispatches || error))
        stack_record(context);

    /* A call that failed did nothing, and its pointers may lead nowhere. So may one that the context lacks. */
    bool had_effect = !error && context->gl.functions[call->id];
    if (error == GL_CONTEXT_LOST)
        recording_mark(FIDELITY_MISSING, "a context", "was lost, and with it what it held and drew");
    if (had_effect && (command->flags & COMMAND_UNSUPPORTED))
        recording_mark(FIDELITY_UNSUPPORTED, command->name, "cannot be captured, and is left out of the replay");
    if (had_effect && !(command->flags & COMMAND_UNSUPPORTED)) {
        write_preface(context, &record);
        arguments_attach(&record, context);
    } else if (!error && !had_effect) {
        record.flags = RECORD_REPLACED;
    }
    recording_add(CHUNK_FRAMES, &record);
    if (had_effect && !(command->flags & COMMAND_UNSUPPORTED))
        write_sequel(context, call);
}

void capture_call(struct context *context, struct gl_call *call, const struct hook *chain)
{
    if (settings.stacks)
        stacks_prepare();
    shim_lock();
    uint32_t serial = running_capture;
    if (!serial || call_in_progress) {
        shim_unlock();
        forward(context, call, chain);
        return;
    }
    call_in_progress = call;
    before_call(context, call);

    /* Holding the lock keeps the file in the driver's order, but a wait may be for another thread. */
    bool waits = gl_call_command(call)->flags & COMMAND_WAITS;
    unsigned errors_before = context->error_count;
    if (waits)
        shim_unlock();
    forward(context, call, chain);
    errors_collect(context);
    if (waits)
        shim_lock();

    /* Reading the clock would cost more than recording a call that sets state. */
    bool is_costly = !(gl_call_command(call)->flags & COMMAND_STATE);
    if (is_costly)
        hitch_own_time_begin();
    if (running_capture == serial)
        record_call(context, call, context->error_count != errors_before ? context->last_error : GL_NO_ERROR);
    if (is_costly)
        hitch_own_time_end();
    call_in_progress = NULL;
    shim_unlock();
    if (!(gl_call_command(call)->flags & (COMMAND_STATE | COMMAND_DRAW)))
        frame_end_after_call(context, call);
}

void capture_wait(struct context *context)
{
    shim_lock();
    if (running_capture && context->capture_serial == running_capture)
        emit_glFinish(&(struct emitter){CHUNK_FRAMES, context->capture_id});
    shim_unlock();
}

void capture_forget_context(struct context *context)
{
    if (running_capture && context->capture_serial == running_capture)
        emit_eglDestroyContext(&(struct emitter){CHUNK_FRAMES, context->capture_id});
}
