/* A context's state, as far as it differs from a new context's. */
#include "common/gl/state/reader.h"
#include "interposer/capture/save/saving.h"

/* Writes the calls, and first saves each object that they bind. Frees the list. */
static void write_calls(struct context *context, struct emitter *out, state_call_list *calls)
{
    array_for_each(each, calls) {
        struct gl_call *call = &each->call;
        int object = state_call_object(call);
        if (object >= 0)
            call->args[object].u = touch_bound(context, gl_call_object_kind(call, object), call->args[object].u,
                                               call->id == CMD_glBindTexture ? call->args[0].u : 0);
        emitter_write(out, call);
    }
    array_finish(calls);
}

void save_viewports(struct context *context, struct emitter *out)
{
    state_call_list calls = {0};
    state_read_setting(&context->gl, setting_find(GL_VIEWPORT), &calls);
    state_read_setting(&context->gl, setting_find(GL_SCISSOR_BOX), &calls);
    write_calls(context, out, &calls);
}

static void save_surface_buffer_choice(const struct gl_dispatch *gl, struct emitter *out)
{
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    save_buffer_choice(gl, out, GL_BACK);
    framebuffer_bindings_set(gl, bound);
}

/* What has been begun and not yet ended: transform feedback, queries, conditional rendering and debug groups. */
static void save_active_scopes(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    if (feedback_is_running(gl))
        emit_glResumeTransformFeedback(out);
    AUTO_FREE ARRAY(struct query *) running = {0};
    map_for_each(entry, &context->objects[OBJECT_QUERY]) {
        struct query *query = entry->value;
        if (running_query(gl, query->target) == query->object.name)
            *array_add(&running) = query;
    }
    array_for_each(query, &running)
        emit_glBeginQuery(out, (*query)->target, touch_object(context, &(*query)->object));
    if (touch_bound(context, OBJECT_QUERY, context->condition_query, 0))
        emit_glBeginConditionalRenderNV(out, context->condition_query, context->condition_mode);
    for (GLint depth = gl->PushDebugGroup ? gl_integer(gl, GL_DEBUG_GROUP_STACK_DEPTH) : 0; depth > 1; depth--)
        emit_glPushDebugGroup(out, GL_DEBUG_SOURCE_APPLICATION, 0, -1, "(opened before the capture)");
}

static void save_default_objects(struct context *context)
{
    touch_object(context, object_obtain(context, OBJECT_VERTEX_ARRAY, 0));
    if (context->gl.can.transform_feedback)
        touch_object(context, object_obtain(context, OBJECT_TRANSFORM_FEEDBACK, 0));
    for (int i = 0; i < TEXTURE_TARGET_COUNT; i++)
        if (context->default_textures[i])
            touch_object(context, &context->default_textures[i]->object);
}

void save_state(struct context *context, struct emitter *out)
{
    state_call_list calls = {0};
    reading_prepare(context);
    save_default_objects(context);
    if (context->draw)
        save_surface_buffer_choice(&context->gl, out);
    state_read_changed(&context->gl, &calls);
    write_calls(context, out, &calls);
    save_active_scopes(context, out);
}
