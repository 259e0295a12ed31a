/* Applies a block's probes to draws, clears and uploads. */
#include "common/gl/call_cost.h"
#include "common/gl/state/draw_state.h"
#include "interposer/capture/capture.h"
#include "interposer/experiment/probes.h"
#include "interposer/override_hooks.h"

static uint64_t spared_draws;

uint64_t spared_draws_take(void)
{
    return __atomic_exchange_n(&spared_draws, 0, __ATOMIC_RELAXED);
}

static void on_render(struct context *context, struct gl_call *call, const struct hook *next)
{
    bool is_draw = gl_call_command(call)->flags & COMMAND_DRAW, probes = !capture_serial();
    if (probes && block_has(PROBE_SPARE) && sparing_needed(context, call)) {
        __atomic_fetch_add(&spared_draws, is_draw, __ATOMIC_RELAXED);
        override_spare(true);
        (is_draw && block_settings.overrides ? call_profile_unreached : forward)(context, call, next);
        override_spare(false);
    } else if (probes && is_draw && block_has(PROBE_TIME_DRAWS)) {
        draw_costs_time(context, call, next);
    } else if (probes && is_draw && block_has(PROBE_HALF_VIEWPORT)) {
        struct saved_viewport saved = viewport_halve(&context->gl);
        forward(context, call, next);
        viewport_undo(&context->gl, &saved);
    } else {
        forward(context, call, next);
    }
}

static void on_upload(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (block_has(PROBE_DOUBLE_UPLOADS) && !capture_serial())
        forward(context, call, next);
    forward(context, call, next);
}

hook_function *experiment_hook(enum gl_command_id canonical)
{
    return command_cost_kind(canonical) == COST_DRAW ? on_render : override_skips_upload(canonical) ? on_upload : NULL;
}
