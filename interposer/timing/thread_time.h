/* Divides each thread's time into running, waiting for the GPU or the display, and being idle.
 *
 * The thread's CPU clock tells how long it ran. The rest is waiting if it falls between wait_begin and wait_end, and
 * idle time otherwise. Nothing here needs a lock. */
#pragma once

#include <stdbool.h>

#include "common/base/clock.h"
#include "common/protocol/trace.h"

/* The CPU clock costs a system call, so a thread reads it at most this often. That is also how exact the parts are. */
#define THREAD_TIME_RESOLUTION_NS (NS_PER_MS / 10)

/* Bracket a call that may block until the GPU or the display is ready. They nest. wait_begin returns the time. */
int64_t wait_begin(void);
void wait_end(enum wait_kind kind, int64_t start_ns);

/* As wait_end, for a call that seldom blocks. A profiler hears only of the time for which it did. */
void possible_wait_end(int64_t start_ns);

/* Bracket work of the shim's own, whose time belongs to no part. Both return the time. */
int64_t thread_time_suspend(void);
int64_t thread_time_resume(void);

struct thread_time {
    bool is_known; /* a sandbox may forbid the CPU clock */
    int64_t span_ns, wait_ns, idle_ns;
};

/* Starts a new span for every thread, and returns how the calling thread spent the one before. */
struct thread_time thread_time_restart(int64_t now_ns);
