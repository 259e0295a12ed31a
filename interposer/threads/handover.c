#include "interposer/threads/handover.h"

#include "interposer/intercept.h"
#include "interposer/timing/frames.h"

/* A thread that renders for longer than this without a handover may never make one. */
#define ENDLESS_NS NS_PER_SECOND

enum { RECENT_FRAMES = 8, AVERAGED_FRAMES = 16 };

bool handover_is_due(const struct context *context, uint64_t unrun_draws)
{
    return __atomic_load_n(&context->handover.has_rendered, __ATOMIC_RELAXED) ||
           __atomic_load_n(&context->counters.draws, __ATOMIC_RELAXED) - unrun_draws !=
               context->handover.counters.draws;
}

void handover_note(struct context *context, bool by_swap)
{
    struct handover *handover = &context->handover;
    if (!handover_is_due(context, 0) || context->immediate.list)
        return;
    shim_lock();
    __atomic_store_n(&handover->has_rendered, false, __ATOMIC_RELAXED);
    handover->counters = context->counters;
    handover->due_since_ns = 0;
    handover->is_endless = false;
    handover->recent_until = frames_current() + RECENT_FRAMES;
    handover->swaps_until = by_swap ? handover->recent_until : handover->swaps_until;
    handover->thread = pthread_self();
    handover->count_in_frame++;
    shim_unlock();
}

bool handover_feeds_others(const struct context *context)
{
    return frames_current() < context->handover.recent_until && frames_current() >= context->handover.swaps_until;
}

static void update_average(struct handover *handover)
{
    if (handover->count_in_frame == 0 && handover->averaged_frames == 0)
        return;
    handover->averaged_frames += handover->averaged_frames < AVERAGED_FRAMES;
    handover->per_frame += ((float)handover->count_in_frame - handover->per_frame) / (float)handover->averaged_frames;
    handover->count_in_frame = 0;
}

struct counters handover_take_counters(struct context *context)
{
    struct handover *handover = &context->handover;
    struct counters now;
    for (size_t i = 0; i < sizeof now / sizeof(uint64_t); i++)
        ((uint64_t *)&now)[i] = __atomic_load_n((uint64_t *)&context->counters + i, __ATOMIC_RELAXED);
    update_average(handover);
    if (context == current_context || !context->in_use || !handover_is_due(context, 0))
        return now;
    handover->due_since_ns = handover->due_since_ns ?: clock_now_ns();
    handover->is_endless |= !handover->is_held && clock_now_ns() - handover->due_since_ns > ENDLESS_NS;
    return handover->is_endless ? now : handover->counters;
}

static void on_clear(struct context *context, struct gl_call *call, const struct hook *next)
{
    __atomic_store_n(&context->handover.has_rendered, true, __ATOMIC_RELAXED);
    forward(context, call, next);
}

static void on_handover(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    handover_note(context, false);
}

hook_function *handover_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glFlush:
    case CMD_glFinish:
    case CMD_glFenceSync:
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        return on_handover;
    default:
        return gl_commands[canonical].flags & COMMAND_CLEAR ? on_clear : NULL;
    }
}
