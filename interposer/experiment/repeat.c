#include "interposer/experiment/repeat.h"

#include "common/gl/override/state_overrides.h"
#include "common/protocol/experiment.h"
#include "interposer/egl/surfaces.h"
#include "interposer/errors.h"
#include "interposer/experiment/scratch_storage.h"
#include "gl_other_enums.h"
#include "interposer/immediate/draws.h"
#include "interposer/override/hooks.h"
#include "interposer/track/objects.h"

/* The query for generated primitives comes with geometry shaders, as layered attachments do, and with
 * desktop OpenGL 3.0, as glClampColor does. */
static bool counts_primitives(const struct gl_dispatch *gl)
{
    return (gl->FramebufferTexture || gl->ClampColor) && running_query(gl, GL_PRIMITIVES_GENERATED);
}

/* Whether blending that gives the source no weight is sure to leave every bit of the targets as it is. That holds for
 * linear fixed point of up to 8 bits; a driver may round anything else. */
static bool blends_exactly(struct context *context)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!gl->BlendColor || !gl->BlendEquationSeparate ||
        (!context->can_be_captured && gl->IsEnabled(GL_COLOR_LOGIC_OP)))
        return false;
    if (!context->framebuffers.draw) {
        const struct surface_format *format = context->draw ? &context->draw->format : NULL;
        return format && format->red <= 8 && !format->is_float && !format->srgb;
    }
    shim_lock();
    const struct framebuffer *framebuffer =
        (struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, context->framebuffers.draw);
    bool is_exact = framebuffer && framebuffer->attachments.count > 0;
    for (size_t i = 0; is_exact && i < framebuffer->attachments.count; i++) {
        const struct attachment *attachment = &framebuffer->attachments.items[i];
        struct gl_image image;
        is_exact = attachment_image(context->framebuffers.draw, attachment, &image) &&
                   (!gl_format_has_aspect(&image.format, GL_COLOR) ||
                    (gl_format_fits_bytes(&image.format) && !image.format.srgb));
    }
    shim_unlock();
    return is_exact;
}

static void blend_with_no_weight(struct state_undo *undo)
{
    STATE_CHANGE(undo, Enable, GL_BLEND);
    STATE_CHANGE(undo, Disable, GL_DITHER);
    STATE_CHANGE(undo, BlendEquationSeparate, GL_FUNC_ADD, GL_FUNC_ADD);
    /* By way of the blend colour, so that a driver cannot see that there is nothing to do. */
    STATE_CHANGE(undo, BlendColor, 0, 0, 0, 0);
    STATE_CHANGE(undo, BlendFuncSeparate, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_CONSTANT_ALPHA,
                 GL_ONE_MINUS_CONSTANT_ALPHA);
}

/* Draws with depth and stencil writes off, and in the first of three ways that works, none of which changes a colour.
 * Returns whether it drew, and adds the overrides that it could not apply to `missed`. */
static bool draw_without_effect(struct context *context, struct gl_call *call, unsigned overrides, unsigned probes,
                                struct state_undo *undo, unsigned *missed)
{
    const struct gl_dispatch *gl = &context->gl;
    bool is_counted = running_occlusion_target(gl);
    STATE_CHANGE(undo, DepthMask, GL_FALSE);
    if (gl->IsEnabled(GL_STENCIL_TEST))
        STATE_CHANGE(undo, StencilMask, 0);
    if (probes & PROBE_HALF_VIEWPORT)
        viewport_halve(undo);

    if ((probes & PROBE_BLEND_REPEATS) && !(overrides & OVERRIDE_BIT(NO_BLEND)) && gl->IsEnabled(GL_BLEND)) {
        if (!is_counted && blends_exactly(context)) {
            blend_with_no_weight(undo);
            /* Only the constant shader is sure to give no NaN, which even a weight of 0 would let through. */
            if (!(override_draw(context, call, overrides | OVERRIDE_BIT(NULL_FS) | OVERRIDE_NEEDS_VARIANT) &
                  OVERRIDE_NEEDS_VARIANT))
                return true;
        }
        *missed |= OVERRIDE_BIT(NO_BLEND);
    }
    if (probes & PROBE_BLEND_REPEATS)
        overrides |= OVERRIDE_BIT(NULL_VIEWPORT);

    unsigned missed_now = override_draw(context, call, overrides | OVERRIDE_DISCARD | OVERRIDE_NEEDS_VARIANT);
    *missed |= missed_now;
    if (!(missed_now & OVERRIDE_NEEDS_VARIANT))
        return true;

    /* The shader cannot be rewritten. With its colours masked instead, a driver may not run it at all. */
    if (is_counted || gl->has.EXT_shader_pixel_local_storage)
        return false;
    STATE_CHANGE(undo, ColorMask, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    override_draw(context, call, overrides & ~OVERRIDE_BIT(NULL_FS));
    return true;
}

static enum repeat_outcome repeat_muted(struct context *context, struct gl_call *call, unsigned overrides,
                                        unsigned probes)
{
    const struct gl_dispatch *gl = &context->gl;
    const struct program_set *set = override_programs(context);
    if (!set || draw_is_for_picking(gl) || counts_primitives(gl) ||
        (set->may_test_early && running_occlusion_target(gl)))
        return REPEAT_IMPOSSIBLE;
    struct state_undo undo = {.gl = gl};
    if (draw_is_immediate(call) && !immediate_draw_save_state(context, call, &undo))
        return REPEAT_IMPOSSIBLE;
    if (overrides & OVERRIDE_BIT(NO_DRAWS)) {
        state_undo(&undo);
        return REPEAT_DONE;
    }

    /* no-filter changes the textures themselves for a moment, which a draw on another thread could see. */
    unsigned missed = context->group->references > 1 ? overrides & OVERRIDE_BIT(NO_FILTER) : 0;
    struct scratch_storage scratch = {0};
    if (feedback_is_running(gl))
        STATE_CHANGE(&undo, PauseTransformFeedback);
    bool drew = scratch_storage_bind(&scratch, context, set, &undo) &&
                draw_without_effect(context, call, overrides & ~missed, probes, &undo, &missed);
    state_undo(&undo);
    scratch_storage_finish(&scratch, gl);
    return !drew ? REPEAT_IMPOSSIBLE : missed ? REPEAT_PARTIAL : REPEAT_DONE;
}

enum repeat_outcome repeat_draw(struct context *context, struct gl_call *call, unsigned overrides, unsigned probes)
{
    if (context->gl.can.rasterizer_discard && context->gl.IsEnabled(GL_RASTERIZER_DISCARD))
        return REPEAT_NO_PIXELS;
    mute_debug_output(context);
    enum repeat_outcome outcome = repeat_muted(context, call, overrides, probes);
    unmute_debug_output(context);
    return outcome;
}
