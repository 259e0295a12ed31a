/* Applies a block's overrides and probes to draws and uploads. */
#include "common/gl/override/state_overrides.h"
#include "interposer/capture/capture.h"
#include "interposer/errors.h"
#include "interposer/experiment/probes.h"
#include "interposer/experiment/repeat.h"
#include "interposer/immediate/draws.h"
#include "interposer/override/uploads.h"
#include "interposer/override/hooks.h"

static unsigned overrides_for(struct context *context, const struct gl_call *draw, struct block_settings block)
{
    unsigned overrides = block.overrides & DRAW_OVERRIDES;
    /* An indirect draw or a display list cannot be shortened, and no primitive is nearer to one than all of them are.
     */
    bool is_dropped = (overrides & OVERRIDE_BIT(ONE_PRIMITIVE)) &&
                      (gl_call_find(draw, ROLE_INDIRECT) >= 0 ||
                       (immediate_draw_defeats(context, draw) & OVERRIDE_BIT(ONE_PRIMITIVE)));
    return overrides | (is_dropped ? OVERRIDE_BIT(NO_DRAWS) : 0);
}

/* Returns the overrides that did not reach it. */
static unsigned draw_changed(struct context *context, struct gl_call *call, unsigned overrides, unsigned probes)
{
    struct state_undo undo = {.gl = &context->gl};
    bool halves = probes & PROBE_HALF_VIEWPORT;
    bool is_defeated = halves && (immediate_draw_defeats(context, call) & OVERRIDE_BIT(NULL_VIEWPORT));
    if (halves && !is_defeated)
        viewport_halve(&undo);
    unsigned missed = override_draw(context, call, overrides);
    state_undo(&undo);
    return missed | (is_defeated ? OVERRIDE_BIT(NULL_VIEWPORT) : 0);
}

/* While draining, a draw that has no repeat runs alone, which is the only way to learn its cost. */
static void draw_unchanged(struct context *context, struct gl_call *call, unsigned chosen, enum repeat_outcome repeat)
{
    bool runs_alone = block_has(PROBE_DRAIN) && (repeat == REPEAT_IMPOSSIBLE || repeat == REPEAT_NO_PIXELS);
    enum activity activity = repeat == REPEAT_NO_PIXELS ? ACTIVITY_VERTICES : ACTIVITY_UNREACHED;
    enum activity outer = runs_alone ? call_profile_begin_alone(context, activity) : ACTIVITY_CALLS;
    override_draw(context, call, chosen);
    if (runs_alone)
        call_profile_end_alone(context, outer);
}

static void on_draw(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct block_settings block = block_settings_now();
    if (!block.running || capture_serial()) {
        forward(context, call, next);
        return;
    }
    if (block.probes & PROBE_DELAY_OTHERS)
        block_delay_other_thread();
    unsigned chosen = override_select(context, call), overrides = chosen | overrides_for(context, call, block);
    enum repeat_outcome repeat = REPEAT_DONE;
    if (block.probes & PROBE_TIME_DRAWS)
        draw_costs_begin_draw(context, call);
    bool is_reached;
    if (block.probes & PROBE_REPEAT) {
        repeat = repeat_draw(context, call, overrides, block.probes);
        is_reached = repeat == REPEAT_DONE || repeat == REPEAT_NO_PIXELS;
    } else {
        is_reached =
            !(draw_changed(context, call, overrides, block.probes) & (block.overrides | OVERRIDE_BIT(NULL_VIEWPORT)));
    }
    if (block.probes & PROBE_TIME_DRAWS)
        draw_costs_end_draw(context);
    if (block.probes & PROBE_REPEAT)
        draw_unchanged(context, call, chosen, repeat);
    if (!is_reached)
        block_count_missed_draw();
}

static void on_upload(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (block_has(PROBE_DOUBLE_UPLOADS) && !capture_serial()) {
        mute_debug_output(context);
        forward(context, call, next);
        unmute_debug_output(context);
    }
}

hook_function *experiment_hook(enum gl_command_id canonical)
{
    return gl_commands[canonical].flags & COMMAND_DRAW ? on_draw : upload_can_be_skipped(canonical) ? on_upload : NULL;
}
