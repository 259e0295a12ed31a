/* Times draws by the wall clock, with the GPU waited for around each group. Unlike timer queries, this is true on
 * every driver, and it includes the work that a driver does on the CPU. */
#include <stdio.h>

#include "common/base/clock.h"
#include "common/gl/program/variables.h"
#include "interposer/experiment/probes.h"

static struct {
    struct range draws;
    uint64_t group_size, next_draw;
    ARRAY(struct draw_cost) groups;
    bool is_open;    /* the last group has not been waited for */
    bool ends_group; /* the draw that is running is the last of its group */
    int64_t draw_start_ns;
} timing;

void draw_costs_begin_frame(const struct block_order *order)
{
    timing.draws = order->draws;
    timing.group_size = order->group_size;
    timing.next_draw = timing.groups.count = 0;
    timing.is_open = false;
}

static void open_group(struct context *context, const struct gl_call *call, uint64_t draw)
{
    struct draw_programs programs = draw_programs_get(&context->gl);
    struct draw_cost *cost = array_add(&timing.groups);
    *cost = (struct draw_cost){
        draw, 0, programs.names[0], context->framebuffers.draw, "", sampled_textures_describe(context)};
    snprintf(cost->call, sizeof cost->call, "%s", gl_call_command(call)->name);
    context->gl.Finish();
    timing.is_open = true;
}

void draw_costs_begin_draw(struct context *context, const struct gl_call *call)
{
    shim_lock();
    uint64_t draw = timing.next_draw++, index_in_group = (draw - timing.draws.first) % timing.group_size;
    if (!block_may_wait(context)) {
        timing.groups.count -= timing.is_open; /* it cannot be timed to its end */
        timing.is_open = false;
    } else if (range_holds(timing.draws, draw) && index_in_group == 0 && timing.groups.count < MAX_DRAW_GROUPS) {
        open_group(context, call, draw);
    }
    timing.ends_group = index_in_group + 1 == timing.group_size || draw >= timing.draws.last;
    timing.draw_start_ns = clock_now_ns();
}

void draw_costs_end_draw(struct context *context)
{
    if (timing.is_open && timing.ends_group)
        context->gl.Finish();
    if (timing.is_open)
        array_last(&timing.groups)->ns += clock_now_ns() - timing.draw_start_ns;
    timing.is_open &= !timing.ends_group;
    shim_unlock();
}

void draw_costs_take(struct bytes *payload)
{
    bytes_append(payload, timing.groups.items, timing.groups.count * sizeof *timing.groups.items);
    array_finish(&timing.groups);
    timing.is_open = false;
}
