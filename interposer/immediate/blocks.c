#include "interposer/immediate/blocks.h"

#include "interposer/immediate/call_log.h"
#include "interposer/loader/driver.h"
#include "interposer/override/hooks.h"

/* Under the lock, so that another thread that changes the tables lets no call of the block slip past. */
static void set_holding(struct context *context, bool holds)
{
    shim_lock();
    context->immediate.holds_block = holds;
    intercept_select_table(context);
    shim_unlock();
}

static void run_held_calls(const struct context *context, uint64_t most_vertices)
{
    struct gl_call call;
    uint64_t vertices = 0;
    context->gl.Begin(context->immediate.mode);
    for (size_t at = 0; call_log_next(&context->immediate.held_calls, &at, &call);) {
        const struct gl_command *command = gl_call_command(&call);
        bool is_vertex = (command->flags & (COMMAND_VERTEX | COMMAND_DRAW)) ||
                         (command->params[0].role == ROLE_INDEX && call.args[0].u == 0);
        if (!is_vertex || vertices++ < most_vertices)
            driver_gl_run(&call);
    }
}

void held_block_run(const struct context *context, uint64_t most_vertices)
{
    run_held_calls(context, most_vertices);
    context->gl.End();
}

static void on_call_in_block(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct immediate_state *state = &context->immediate;
    bool may_wait = (gl_call_command(call)->flags & (COMMAND_VERTEX | COMMAND_ATTRIBUTE)) || call->id == CMD_glCallList;
    if (state->holds_block && may_wait && call_log_add(&state->held_calls, call))
        return;
    if (state->holds_block) {
        run_held_calls(context, UINT64_MAX);
        set_holding(context, false);
        override_count_unreached_draw();
    }
    forward(context, call, next);
}

static void on_begin(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct immediate_state *state = &context->immediate;
    if (state->holds_block || !state->in_block || !override_acts_on_draws()) {
        on_call_in_block(context, call, next);
        return;
    }
    state->held_calls.size = 0;
    set_holding(context, true);
}

static void on_end(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (!context->immediate.holds_block) {
        driver_gl_run(call);
        return;
    }
    set_holding(context, false);
    forward(context, call, next);
}

hook_function *block_hook(enum gl_command_id canonical)
{
    return canonical == CMD_glBegin ? on_begin : canonical == CMD_glEnd ? on_end : NULL;
}

hook_function *block_call_hook(enum gl_command_id canonical)
{
    (void)canonical;
    return on_call_in_block;
}

static void run_whole_block(struct context *context, struct gl_call *call, const struct hook *next)
{
    (void)call, (void)next;
    held_block_run(context, UINT64_MAX);
}

hook_function *held_block_hook(enum gl_command_id canonical)
{
    return canonical == CMD_glEnd ? run_whole_block : NULL;
}
