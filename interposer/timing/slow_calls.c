#include "interposer/timing/slow_calls.h"

#include "common/gl/call_cost.h"
#include "interposer/capture/capture.h"
#include "interposer/glx/glx.h"
#include "interposer/timing/frames.h"

enum { FRAMES_AFTER_LINK = 2 };

/* For each kind, the command that took longest at once stands for all. */
static struct total {
    int64_t ns, longest_ns;
    uint32_t count, command;
} totals[COST_KIND_COUNT];

static void add(enum cost_kind kind, enum gl_command_id command, int64_t ns)
{
    struct total *total = &totals[kind];
    __atomic_fetch_add(&total->ns, ns, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->count, 1, __ATOMIC_RELAXED);
    if (ns <= __atomic_load_n(&total->longest_ns, __ATOMIC_RELAXED))
        return;
    __atomic_store_n(&total->longest_ns, ns, __ATOMIC_RELAXED);
    __atomic_store_n(&total->command, command, __ATOMIC_RELAXED);
}

void slow_calls_add_swap(int64_t ns)
{
    add(COST_SWAP, glx_owns(current_context->display) ? CMD_glXSwapBuffers : CMD_eglSwapBuffers, ns);
}

void slow_calls_take(int64_t frame_ns, struct slow_call calls[SLOW_CALLS_KEPT])
{
    memset(calls, 0, SLOW_CALLS_KEPT * sizeof *calls);
    for (enum cost_kind kind = COST_DRAW; kind < COST_KIND_COUNT; kind++) {
        struct total *total = &totals[kind];
        struct slow_call call = {__atomic_load_n(&total->command, __ATOMIC_RELAXED), kind,
                                 __atomic_exchange_n(&total->count, 0, __ATOMIC_RELAXED),
                                 __atomic_exchange_n(&total->ns, 0, __ATOMIC_RELAXED)};
        __atomic_store_n(&total->longest_ns, 0, __ATOMIC_RELAXED);
        for (int place = 0; place < SLOW_CALLS_KEPT && call.ns >= frame_ns / 10; place++) {
            if (call.ns <= calls[place].ns)
                continue;
            struct slow_call displaced = calls[place];
            calls[place] = call;
            call = displaced;
        }
    }
}

void slow_calls_describe(const struct slow_call calls[SLOW_CALLS_KEPT], struct bytes *out)
{
    for (const struct slow_call *call = calls; call < calls + SLOW_CALLS_KEPT && call->ns; call++) {
        bytes_printf(out, "%s %s %.1f ms (%s", call == calls ? ":" : ",", cost_kind_names[call->kind],
                     ns_to_ms(call->ns), gl_commands[call->command].name);
        bytes_printf(out, call->count > 1 ? " and %u more)" : ")", call->count - 1);
    }
}

bool slow_calls_time_draws(const struct context *context)
{
    return frames_current() < context->times_draws_until;
}

static void on_slow_call(struct context *context, struct gl_call *call, const struct hook *next)
{
    enum cost_kind kind = call_cost_kind(call);
    if (kind == COST_NONE || (kind == COST_DRAW && !slow_calls_time_draws(context) && !capture_serial())) {
        forward(context, call, next);
        return;
    }
    int64_t start = clock_now_ns();
    forward(context, call, next);
    add(kind, call->id, clock_now_ns() - start);
    if (kind == COST_COMPILE && !(gl_call_command(call)->flags & COMMAND_QUERY)) {
        context->times_draws_until = frames_current() + FRAMES_AFTER_LINK;
        intercept_watch_stalls(context, true);
    }
}

hook_function *slow_call_hook(enum gl_command_id canonical)
{
    enum cost_kind kind = command_cost_kind(canonical);
    return kind != COST_NONE && !(gl_commands[canonical].flags & COMMAND_DRAW) ? on_slow_call : NULL;
}

hook_function *slow_draw_hook(enum gl_command_id canonical)
{
    return gl_commands[canonical].flags & COMMAND_DRAW ? on_slow_call : NULL;
}
