/* Declarations that are private to libglspy-timer.so. */
#pragma once

#include <signal.h>

#include "profiler/runtime/runtime.h"

/* SIGPROF may be in use by the program. Programs take real-time signals from either end, so ours is in between. */
#define SAMPLE_SIGNAL (SIGRTMAX - 11)

/* signals.c: the program keeps its own view of that signal. */

/* Installs the handler. `take_sample` returns false for a signal that is not from our timer. */
void signals_take_over(bool (*take_sample)(const siginfo_t *info, const ucontext_t *context));

/* Makes the kernel ignore the signal from now on. */
void signals_discard(void);

/* Unblocks the signal in this thread. If `seems_blocked`, the program is told that it is still blocked. */
void signals_unblock(bool seems_blocked);
bool signals_seem_blocked(void);

/* maps.c: without perf events, this is the only way for the recorder to learn what code is loaded. */

/* Sends the mappings, as valid from now on. */
void maps_send(void);

/* Sends the mappings, as valid from the time of the previous send. */
void maps_send_late(void);
void maps_reset_in_child(void);
