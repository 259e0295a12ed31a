/* The program's side of trace.h. Each library that links this has rings of its own. Nothing here changes errno. */
#pragma once

#include <stddef.h>

#include "common/protocol/trace.h"

#define TRACE_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* NULL until trace_open has succeeded. */
extern struct trace_header *trace;

/* Maps what GLSPY_TRACE names, the first time. Returns whether a recorder listens. */
bool trace_open(void);

/* Room for TRACE_ARCS counters, or NULL. */
struct trace_arc *trace_open_arcs(void);

/* Lets this thread's events carry whole stacks. It may allocate. Nothing above `outermost`, if given, is copied. */
void trace_measure_stack(const void *outermost);

/* The rest may be called from a signal handler. An event without room is counted as dropped. */

/* This thread's slot, or NULL if none is free. */
struct trace_slot *trace_slot(void);

/* `data` may be NULL. */
void trace_write(struct trace_event event, const void *data, size_t size);

/* With the stack as those registers saw it, or else with the caller's. */
void trace_write_stack(struct trace_event event, const struct registers *registers);

/* Puts the thread's name into `object` and `detail`. */
void trace_name_thread(struct trace_event *event);
