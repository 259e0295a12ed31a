/* The sampling timer, as the files of this folder share it. */
#pragma once

#include <signal.h>

#include "profiler/runtime/runtime.h"

/* Not SIGPROF, which a program may use itself. Programs count real-time signals from either end. */
#define SAMPLE_SIGNAL (SIGRTMAX - 11)

/* signals.c: the program keeps its own view of that signal. */

/* Installs the handler. `take_sample` returns false for a signal that is not from our timer. */
void signals_take_over(bool (*take_sample)(const siginfo_t *info, const ucontext_t *context));

/* Has the kernel drop it from now on. */
void signals_discard(void);

/* Unblocks it for this thread. `seems_blocked` is what the program is to believe besides. */
void signals_admit(bool seems_blocked);
bool signals_seem_blocked(void);

/* maps.c: the recorder has no other way to hear of what is loaded. */

/* From now on, the process has these mappings. */
void maps_send(void);

/* The process has had these mappings since they were last sent. */
void maps_send_late(void);
void maps_reset_in_child(void);
