/* Experiments on a program that must be left as it was.
 *
 * Nobody can tell which of a frame's pixels the program will keep, so its own draws always run unchanged. Each is
 * preceded by a repeat that does the same work and has no effect, and the experiment changes only the repeat. What
 * the experiment would save is then the time by which it makes the repeats cheaper. */
#pragma once

#include "interposer/context.h"

enum repeat_outcome {
    REPEAT_DONE,
    REPEAT_PARTIAL,    /* it ran, but one of the overrides did not reach it */
    REPEAT_IMPOSSIBLE, /* it would have had an effect */
    REPEAT_NO_PIXELS,  /* the draw discards its primitives, so all its cost is known to be vertex work */
};

/* `overrides` has a bit for each enum override, and `probes` for each enum probe. With no-draws, it only finds out
 * whether the draw can be repeated. */
enum repeat_outcome repeat_draw(struct context *context, struct gl_call *call, unsigned overrides, unsigned probes);
