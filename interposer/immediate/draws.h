/* Overrides and repeats for the draws that ES 2.0 lacks: blocks, display lists, rectangles and pixels. */
#pragma once

#include "common/gl/state/undo.h"
#include "interposer/context.h"

static inline bool draw_is_immediate(const struct gl_call *draw)
{
    return (gl_call_command(draw)->flags & COMMAND_NOT_ES) && gl_call_find(draw, ROLE_INDIRECT) < 0 &&
           gl_call_find(draw, ROLE_COUNT) < 0;
}

/* Whether draws now fill a selection or feedback buffer, which the program reads, and no pixel. They are left alone. */
bool draw_is_for_picking(const struct gl_dispatch *gl);

/* The overrides that cannot be applied to this draw. None for a draw that is not immediate. */
unsigned immediate_draw_defeats(struct context *context, const struct gl_call *draw);

/* As overrides_draw. `overrides` may be NULL if `active` is 0. */
unsigned immediate_draw(struct context *context, struct overrides *overrides, unsigned active, struct gl_call *draw);

/* Saves the current attributes and the material, which such a draw sets, in `undo`. Returns false if the draw would
 * change more than that and the framebuffer. */
bool immediate_draw_save_state(struct context *context, const struct gl_call *draw, struct state_undo *undo);
