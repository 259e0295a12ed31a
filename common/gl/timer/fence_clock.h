/* Notes when fences are signalled, by watching them from a thread of its own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/gl/egl_dispatch.h"

struct fence_clock;

/* Whether the current display has fences. */
bool fence_clock_is_possible(const struct egl_dispatch *egl);

/* For the current display. Returns NULL if it has no fences. At most `capacity` may be added and not yet taken. */
struct fence_clock *fence_clock_create(const struct egl_dispatch *egl, int capacity);
void fence_clock_destroy(struct fence_clock *clock);

/* Puts a fence into the current context, which the caller then flushes. Many drivers flush here by themselves. */
bool fence_clock_add(struct fence_clock *clock);

/* A fence was signalled between these two monotonic times. */
struct fence_time {
    int64_t pending_ns; /* 0 if it was already signalled at the first look */
    int64_t seen_ns;    /* negative if it was never signalled */
};

/* Takes the time of the oldest fence. Without `wait`, returns false while that is not known. */
bool fence_clock_take(struct fence_clock *clock, bool wait, struct fence_time *time);
