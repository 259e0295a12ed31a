/* Cuts a context's work into batches where the driver may submit it, and hands their GPU times to their frames.
 * Unless noted, the context must be current. */
#pragma once

#include "interposer/context.h"

/* For a context that is current for the first time, within egl_work_begin. The first on each display tests the timer.
 */
void gpu_start(struct context *context);

/* What a call of the program's has done with the work before it. */
enum submit {
    SUBMIT_POSSIBLE, /* the driver may have started on some of it */
    SUBMIT_BY_FENCE, /* it has made an EGL fence, so one of ours changes nothing */
    SUBMIT_FLUSHED,
    SUBMIT_FINISHED,
    SUBMIT_MISSING, /* it ends a frame without a flush, so we must add one */
};

/* Bracket such a call. */
void gpu_before_submit(struct context *context);
void gpu_after_submit(struct context *context, enum submit submit);

/* Bracket a change of the current context, which flushes. The first is for the old context, the second for the new. */
void gpu_before_flush(struct context *context);
void gpu_after_flush(struct context *context);

/* For a frame that ends at something else than a swap. If one is about to follow, the work is left to that. */
void gpu_end_frame(struct context *context, bool swap_follows);

/* Whether the GPU may be working for this context, so that a call could stall on it. */
static inline bool gpu_may_be_busy(const struct context *context)
{
    return context->open_batches > 0 || context->batch_may_run;
}

/* Takes the answers that are ready. */
void gpu_poll(struct context *context);

/* Ends the batch early if the driver would soon submit it unseen; see batch_limit.h. */
void gpu_after_draw(struct context *context);

/* Waits for all answers. */
void gpu_settle(struct context *context);

/* As gpu_settle, within egl_work_begin, for a context that is current on this thread or on none. */
void gpu_settle_before_destruction(struct context *context);

/* Needs no current context. */
void gpu_forget_context(struct context *context);
