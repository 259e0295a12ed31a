/* Keeps other drawing threads in step with the frames around a capture, so that a captured frame holds whole the
 * rendering that it shows, and none of the next frame's.
 *
 * A thread is only ever held before it starts to render after a handover (handover.h), and never for long. No call is
 * moved or left out, so the file keeps the order in which the driver got them.
 *
 * A thread that feeds the frames may be several pictures ahead. So in a few lead-in frames it may start only when the
 * frame cannot go on without it, which empties its queue. In a captured frame it then does one frame's worth first. */
#pragma once

#include "interposer/context.h"

enum { LEAD_IN_FRAMES = 3 };

enum lockstep {
    LOCKSTEP_OFF,
    LOCKSTEP_LEAD_IN,
    LOCKSTEP_CAPTURE,
    LOCKSTEP_BETWEEN_FRAMES, /* no other thread starts to render */
};

extern enum lockstep lockstep_phase;
static inline bool lockstep_is_on(void)
{
    return __atomic_load_n(&lockstep_phase, __ATOMIC_RELAXED) != LOCKSTEP_OFF;
}

/* These may wait, so the shim's lock must not be held. */

/* The thread that ends frames calls these at a frame's start, and before its end is recorded. */
void lockstep_begin_frame(enum lockstep phase);
void lockstep_end_frame(void);

/* While it is on, call this before each intercepted call. */
void lockstep_admit(struct context *context, const struct gl_call *call);

/* These need the lock. They are about the contexts other than this thread's. */
bool lockstep_has_feeders(void);
bool lockstep_cuts_a_pass(void);

void lockstep_reset_in_child(void);
