/* The time that each frame spends in calls that can take long, so that a slow frame can be explained. */
#pragma once

#include "interposer/context.h"

/* Needs no lock. */
void slow_calls_add_swap(int64_t ns);

/* The costliest since last time, of those that took a tenth of the frame or more. The rest of `calls` is zero. */
void slow_calls_take(int64_t frame_ns, struct slow_call calls[SLOW_CALLS_KEPT]);

/* Appends what they were, after a colon, or nothing if there are none. */
void slow_calls_describe(const struct slow_call calls[SLOW_CALLS_KEPT], struct bytes *out);

/* A driver may compile a program only when it first draws, so draws are timed for a while after a link. */
bool slow_calls_time_draws(const struct context *context);
