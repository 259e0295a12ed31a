#include "interposer/threads/lockstep.h"

#include <pthread.h>

#include "interposer/intercept.h"
#include "interposer/lifetime.h"
#include "interposer/threads/handover.h"
#include "interposer/timing/frames.h"

/* A thread that makes no call for two frame times, or within these bounds, is taken to be waiting for another. */
#define LEAST_PATIENCE_NS (120 * NS_PER_MS)
#define MOST_PATIENCE_NS NS_PER_SECOND

/* Giving up at the end of a frame cuts a pass, so there the patience is greater. */
enum { PATIENCE_BETWEEN_FRAMES = 4, MOST_WAIT_IN_PATIENCES = 4 };

enum lockstep lockstep_phase;

static struct lockstep_state {
    pthread_t frame_thread;
    const struct context *frame_context; /* which may move to another thread */
    uint64_t frame_activity;             /* grows while that thread is not stuck */
    int64_t patience_ns;
    unsigned times_stuck; /* in this frame */
} state;

/* Sleeps briefly without the lock. Returns how long, but without time in which this thread could not run or get the
 * lock, since that says nothing about the thread that it waits for. */
static int64_t pause_briefly(void)
{
    int64_t start = clock_now_ns();
    shim_unlock();
    nanosleep(&(struct timespec){0, NS_PER_MS}, NULL);
    shim_lock();
    return MIN(clock_now_ns() - start, 3 * NS_PER_MS);
}

static void note_frame_activity(void)
{
    __atomic_fetch_add(&state.frame_activity, 1, __ATOMIC_RELAXED);
}

static bool is_feeder(const struct context *context)
{
    return context->can_be_captured && (handover_feeds_others(context) || context->handover.is_held);
}

static bool is_mid_pass(const struct context *context)
{
    return context != current_context && context->can_be_captured && context->in_use && !context->handover.is_held &&
           handover_is_due(context, 0);
}

bool lockstep_has_feeders(void)
{
    for (const struct context *context = contexts; context; context = context->next)
        if (context != current_context && is_feeder(context) &&
            !pthread_equal(context->handover.thread, pthread_self()))
            return true;
    return false;
}

bool lockstep_cuts_a_pass(void)
{
    /* Between frames, all but the endless contexts have ended their passes. One that seems to be in the next has only
     * counted its first draw, and is about to be held. */
    for (const struct context *context = contexts; context; context = context->next)
        if (is_mid_pass(context) && (lockstep_phase != LOCKSTEP_BETWEEN_FRAMES || context->handover.is_endless))
            return true;
    return false;
}

/* Lets each context start as often as it usually does in this many frames. */
static void give_turns(unsigned frames)
{
    for (struct context *context = contexts; context; context = context->next)
        context->handover.turns = frames * MAX(1, (unsigned)(context->handover.per_frame + 0.5F));
}

static bool take_turn(struct context *context, bool feeds)
{
    if (lockstep_phase == LOCKSTEP_OFF || lifetime_is_over())
        return true;
    if (lockstep_phase == LOCKSTEP_BETWEEN_FRAMES || (feeds && context->handover.turns == 0))
        return false;
    context->handover.turns -= feeds;
    return true;
}

static void wait_for_turn(struct context *context)
{
    bool feeds = is_feeder(context);
    uint64_t seen = __atomic_load_n(&state.frame_activity, __ATOMIC_RELAXED);
    context->handover.is_held = true;
    for (int64_t stuck_ns = 0, held_ns = 0; !take_turn(context, feeds);) {
        int64_t paused_ns = pause_briefly();
        uint64_t activity = __atomic_load_n(&state.frame_activity, __ATOMIC_RELAXED);
        stuck_ns = activity == seen ? stuck_ns + paused_ns : 0;
        held_ns += paused_ns;
        seen = activity;
        /* The frame may be waiting for this thread in a way that we cannot see. */
        if (held_ns > PATIENCE_BETWEEN_FRAMES * MOST_WAIT_IN_PATIENCES * state.patience_ns)
            break;
        if (lockstep_phase != LOCKSTEP_BETWEEN_FRAMES && stuck_ns > state.patience_ns) {
            give_turns(1u << MIN(state.times_stuck, 16));
            state.times_stuck++;
            note_frame_activity();
        }
    }
    context->handover.is_held = false;
}

void lockstep_admit(struct context *context, const struct gl_call *call)
{
    unsigned flags = gl_call_command(call)->flags;
    bool is_frame_context = context == __atomic_load_n(&state.frame_context, __ATOMIC_RELAXED);
    /* A thread may wait for another by asking GL over and over. */
    if (is_frame_context && !(flags & (COMMAND_QUERY | COMMAND_WAITS)))
        note_frame_activity();
    if (is_frame_context || !(flags & COMMAND_RENDERS) || !context->can_be_captured)
        return;
    shim_lock();
    if (pthread_equal(state.frame_thread, pthread_self())) {
        note_frame_activity();
    } else if (!handover_is_due(context, flags & COMMAND_DRAW ? 1 : 0)) {
        wait_for_turn(context);
        __atomic_store_n(&context->handover.has_rendered, true, __ATOMIC_RELAXED);
    }
    shim_unlock();
}

static bool is_awaited(const struct context *context)
{
    const struct handover *handover = &context->handover;
    bool is_rendering = is_mid_pass(context) && !handover->is_endless;
    if (lockstep_phase == LOCKSTEP_BETWEEN_FRAMES)
        return is_rendering;
    return is_feeder(context) && (is_rendering || (handover->is_held && handover->turns > 0));
}

/* Waits for as long as the awaited contexts get on with their work. Returns whether all have done it. */
static bool wait_for_others(int64_t patience_ns)
{
    uint64_t seen = 0;
    for (int64_t stuck_ns = 0, waited_ns = 0;
         stuck_ns < patience_ns && waited_ns < MOST_WAIT_IN_PATIENCES * patience_ns;) {
        uint64_t progress = 0;
        for (const struct context *context = contexts; context; context = context->next)
            if (is_awaited(context))
                progress += 1 + __atomic_load_n(&context->counters.draws, __ATOMIC_RELAXED) +
                            __atomic_load_n(&context->counters.state_changes, __ATOMIC_RELAXED);
        if (progress == 0)
            return true;
        int64_t paused_ns = pause_briefly();
        stuck_ns = progress == seen ? stuck_ns + paused_ns : 0;
        waited_ns += paused_ns;
        seen = progress;
    }
    return false;
}

static void enter_phase(enum lockstep phase)
{
    bool is_switched = lockstep_is_on() != (phase != LOCKSTEP_OFF);
    if (!lockstep_is_on()) {
        const struct frame_row *last = frames_current() > 1 ? frames_row(frames_current() - 1) : NULL;
        state.patience_ns = MIN(MAX(last ? 2 * last->ns[MEASURE_FRAME] : 0, LEAST_PATIENCE_NS), MOST_PATIENCE_NS);
    }
    state.frame_thread = pthread_self();
    __atomic_store_n(&state.frame_context, current_context, __ATOMIC_RELAXED);
    state.times_stuck = 0;
    note_frame_activity();
    __atomic_store_n(&lockstep_phase, phase, __ATOMIC_RELAXED);
    if (is_switched)
        intercept_select_tables();
}

void lockstep_begin_frame(enum lockstep phase)
{
    if (phase == LOCKSTEP_OFF && !lockstep_is_on())
        return;
    shim_lock();
    enter_phase(phase);
    give_turns(phase == LOCKSTEP_CAPTURE);
    /* A thread that shows whichever picture is the newest would otherwise show one from before the capture. */
    if (phase == LOCKSTEP_CAPTURE)
        wait_for_others(state.patience_ns);
    shim_unlock();
}

void lockstep_end_frame(void)
{
    shim_lock();
    enter_phase(LOCKSTEP_BETWEEN_FRAMES);
    if (!wait_for_others(PATIENCE_BETWEEN_FRAMES * state.patience_ns))
        for (struct context *context = contexts; context; context = context->next)
            context->handover.is_endless |= is_mid_pass(context);
    shim_unlock();
}

void lockstep_reset_in_child(void)
{
    lockstep_phase = LOCKSTEP_OFF;
}
