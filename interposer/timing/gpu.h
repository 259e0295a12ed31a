/* Cuts a context's work into batches at its flushes, and hands their GPU times to their frames.
 * Unless noted, the context must be current, and the caller within egl_work_begin. */
#pragma once

#include "interposer/context.h"

/* For a context that is current for the first time. The first on each driver tests its timer. */
void gpu_start(struct context *context);

void gpu_before_flush(struct context *context);

/* Takes the answers that are ready. Needs no egl_work_begin. */
void gpu_poll(struct context *context);

/* Also polls. */
void gpu_after_flush(struct context *context);

/* Waits for all answers. */
void gpu_settle(struct context *context);

/* As gpu_settle, for a context that is current on this thread or on none. */
void gpu_settle_before_destruction(struct context *context);

/* Needs no current context. */
void gpu_forget_context(struct context *context);
