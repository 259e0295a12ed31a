/* Tells a listening profiler about frames, and for --threads and --gl-calls about waits, batches and calls. */
#pragma once

#include "common/protocol/trace_writer.h"
#include "interposer/intercept.h"
#include "interposer/timing/frames.h"

void timeline_add_frame(const struct frame_row *row);

/* It has just ended. */
void timeline_add_wait(enum wait_kind kind, int64_t end_ns, int64_t ns);

/* A batch goes to the GPU; its oldest took this long. */
void timeline_submit(const struct context *context, int64_t time_ns);
void timeline_add_batch(const struct context *context, int64_t ns);

static inline bool timeline_wants_calls(void)
{
    return trace && trace->wants_gl_calls;
}

/* Passes the call on. */
void timeline_call(struct context *context, struct gl_call *call, const struct hook *next);
