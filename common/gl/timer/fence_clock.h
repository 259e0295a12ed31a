/* Notes when fences are signalled, by waiting for them on a thread of its own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/gl/egl_dispatch.h"

struct fence_clock;

/* For the current display. Returns NULL if it has no fences. At most `capacity` may be added and not yet taken. */
struct fence_clock *fence_clock_create(const struct egl_dispatch *egl, int capacity);
void fence_clock_destroy(struct fence_clock *clock);

/* Puts a fence into the current context, which the caller then flushes. */
bool fence_clock_add(struct fence_clock *clock);

/* The monotonic time at which the oldest fence was signalled, or -1 if it never was.
 * Without `wait`, returns false while that is not known. */
bool fence_clock_take(struct fence_clock *clock, bool wait, int64_t *ns);
