/* Framebuffers, transform feedback, queries, and the few pieces of a context's state that GL cannot be asked for. */
#include "interposer/errors.h"
#include "interposer/track/objects.h"

const struct attachment *framebuffer_attachment(const struct framebuffer *framebuffer, GLenum point)
{
    if (framebuffer)
        array_for_each(attachment, &framebuffer->attachments)
            if (attachment->point == point)
                return attachment;
    return NULL;
}

bool draws_with_implicit_samples(struct context *context)
{
    const struct framebuffer *framebuffer =
        (struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, context->framebuffers.draw);
    if (framebuffer)
        array_for_each(attachment, &framebuffer->attachments)
            if (attachment->texture->shape.implicit_resolve || gl_call_get(&attachment->call, ROLE_SAMPLES, 0))
                return true;
    return false;
}

static void detach(struct framebuffer *framebuffer, const struct texture *texture, GLenum point)
{
    for (size_t i = framebuffer ? framebuffer->attachments.count : 0; i-- > 0;) {
        struct attachment *attachment = &framebuffer->attachments.items[i];
        if (attachment->texture == texture || attachment->point == point) {
            object_release(attachment->texture);
            array_remove(&framebuffer->attachments, attachment);
        }
    }
}

void framebuffers_detach(struct context *context, const struct texture *texture)
{
    detach((struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, context->framebuffers.draw), texture, 0);
    detach((struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, context->framebuffers.read), texture, 0);
}

static void attach(struct context *context, GLuint name, const struct gl_call *call, GLenum point)
{
    struct framebuffer *framebuffer = (struct framebuffer *)object_obtain(context, OBJECT_FRAMEBUFFER, name);
    detach(framebuffer, NULL, point);
    for (int i = 0; i < gl_call_command(call)->param_count; i++) {
        enum gl_object_kind kind = gl_call_object_kind(call, i);
        if (kind != OBJECT_NONE && call->args[i].u)
            *array_add(&framebuffer->attachments) =
                (struct attachment){point, object_hold(object_obtain(context, kind, call->args[i].u)), *call};
    }
}

void framebuffer_note_attach(struct context *context, GLuint name, const struct gl_call *call)
{
    if (call->args[1].u == GL_DEPTH_STENCIL_ATTACHMENT) {
        attach(context, name, call, GL_DEPTH_ATTACHMENT);
        attach(context, name, call, GL_STENCIL_ATTACHMENT);
    } else {
        attach(context, name, call, call->args[1].u);
    }
}

TRACKING_HOOK(on_attach)
{
    const struct framebuffer_bindings *bound = &context->framebuffers;
    framebuffer_note_attach(context, call->args[0].u == GL_READ_FRAMEBUFFER ? bound->read : bound->draw, call);
}

static void on_bind_framebuffer(struct context *context, struct gl_call *call, const struct hook *next)
{
    GLenum target = call->args[0].u;
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER)
        context->framebuffers.draw = call->args[1].u;
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        context->framebuffers.read = call->args[1].u;
    forward(context, call, next);
}

/* GL does not say how far transform feedback has written, so we count. */
TRACKING_HOOK(on_feedback)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!gl->can.transform_feedback)
        return;
    struct feedback *feedback = (struct feedback *)object_obtain(context, OBJECT_TRANSFORM_FEEDBACK,
                                                                 gl_integer(gl, GL_TRANSFORM_FEEDBACK_BINDING));
    if (call->id == CMD_glBeginTransformFeedback) {
        feedback->mode = call->args[0].u;
        feedback->program = gl_integer(gl, GL_CURRENT_PROGRAM);
        feedback->pipeline = gl->BindProgramPipeline ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING) : 0;
        feedback->primitives = 0;
    } else if (call->id == CMD_glPauseTransformFeedback) {
        feedback->primitives += context->counters.primitives - feedback->primitives_at_resume;
    }
    feedback->primitives_at_resume = context->counters.primitives;
    feedback->active = call->id != CMD_glEndTransformFeedback;
    feedback->paused = call->id == CMD_glPauseTransformFeedback;
}

TRACKING_HOOK(on_begin_query)
{
    ((struct query *)object_obtain(context, OBJECT_QUERY, call->args[1].u))->target = call->args[0].u;
}

static void on_condition(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (!forward_checked(context, call, next))
        return;
    bool begins = call->id == CMD_glBeginConditionalRenderNV;
    context->condition_query = begins ? call->args[0].u : 0;
    context->condition_mode = begins ? call->args[1].u : 0;
}

static void on_patch_parameter(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (call->args[0].u == GL_PATCH_VERTICES && call->args[1].i > 0)
        context->patch_vertices = call->args[1].i;
    forward(context, call, next);
}

static void on_attribute_value(struct context *context, struct gl_call *call, const struct hook *next)
{
    shadow_follow(&context->shadow, call);
    forward(context, call, next);
}

hook_function *container_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glBindFramebuffer:
        return on_bind_framebuffer;
    case CMD_glBeginTransformFeedback:
    case CMD_glPauseTransformFeedback:
    case CMD_glResumeTransformFeedback:
    case CMD_glEndTransformFeedback:
        return on_feedback;
    case CMD_glBeginQuery:
        return on_begin_query;
    case CMD_glBeginConditionalRenderNV:
    case CMD_glEndConditionalRenderNV:
        return on_condition;
    case CMD_glPatchParameteri:
        return on_patch_parameter;
    default:
        return command_attaches(canonical)                 ? on_attach
               : command_sets_current_attribute(canonical) ? on_attribute_value
                                                           : NULL;
    }
}
