#include "interposer/immediate/draws.h"

#include "common/gl/draw.h"
#include "interposer/immediate/blocks.h"
#include "interposer/immediate/display_lists.h"
#include "interposer/loader/driver.h"

bool draw_is_for_picking(const struct gl_dispatch *gl)
{
    return gl->can.immediate_mode && gl_integer(gl, GL_RENDER_MODE) != GL_RENDER;
}

static bool calls_lists(const struct gl_call *draw)
{
    return draw->id == CMD_glCallList || draw->id == CMD_glCallLists;
}

/* Their place is in window coordinates, whatever the viewport. */
static bool draws_pixels(const struct gl_call *draw)
{
    return gl_call_find(draw, ROLE_WIDTH) >= 0 || strstr(gl_call_command(draw)->name, "glDrawTex");
}

unsigned immediate_draw_defeats(struct context *context, const struct gl_call *draw)
{
    if (!draw_is_immediate(draw) || draw->id == CMD_glEnd)
        return 0;
    if (calls_lists(draw))
        return lists_called_by(context, draw).defeats | OVERRIDE_BIT(ONE_PRIMITIVE);
    if (draws_pixels(draw))
        return OVERRIDE_BIT(NULL_VIEWPORT);
    return gl_call_find(draw, ROLE_MODE) >= 0 ? OVERRIDE_BIT(ONE_PRIMITIVE) : 0;
}

/* These take the place of the driver's glEnd. */

static void run_whole_block(void)
{
    held_block_run(current_context, UINT64_MAX);
}

static void run_first_primitive(void)
{
    enum { MOST_VERTICES = 32 }; /* of a patch */
    const struct context *context = current_context;
    GLsizei vertices = 1;
    while (vertices < MOST_VERTICES && !primitive_count(context->immediate.mode, vertices, context->patch_vertices))
        vertices++;
    held_block_run(context, vertices);
}

static void draw_nothing(struct context *context, const struct gl_call *draw)
{
    struct gl_call empty = *draw;
    if (draw->id == CMD_glEnd) {
        held_block_run(context, 0);
    } else if (calls_lists(draw)) {
        lists_run_without_draws(context, draw);
    } else if (draw->id == CMD_glBitmap) { /* it moves the raster position */
        empty.args[gl_call_find(draw, ROLE_WIDTH)].i = 0;
        driver_gl_run(&empty);
    }
}

unsigned immediate_draw(struct context *context, struct overrides *overrides, unsigned active, struct gl_call *draw)
{
    unsigned missed = active ? active & immediate_draw_defeats(context, draw) : 0;
    if (active & ~missed & OVERRIDE_BIT(NO_DRAWS)) {
        draw_nothing(context, draw);
        return 0;
    }
    gl_function run = draw->id != CMD_glEnd                  ? driver_gl_function(draw->id)
                      : active & OVERRIDE_BIT(ONE_PRIMITIVE) ? run_first_primitive
                                                             : run_whole_block;
    active &= ~(missed | OVERRIDE_BIT(ONE_PRIMITIVE));
    if (run && active)
        return missed | overrides_draw(overrides, active, draw, run);
    if (run)
        gl_call_command(draw)->invoke(run, draw);
    return missed;
}

bool immediate_draw_save_state(struct context *context, const struct gl_call *draw, struct state_undo *undo)
{
    const struct gl_dispatch *gl = &context->gl;
    if (draws_pixels(draw) || (calls_lists(draw) && lists_called_by(context, draw).has_lasting_state) ||
        gl_integer(gl, GL_ATTRIB_STACK_DEPTH) >= gl_integer(gl, GL_MAX_ATTRIB_STACK_DEPTH))
        return false;
    gl->PushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
    state_undo_add(undo, GL_CALL(PopAttrib), NULL);
    return true;
}
