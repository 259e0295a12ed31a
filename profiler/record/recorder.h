/* Records a profile of other processes. The caller starts the program, and then calls recorder_drain often. */
#pragma once

#include <sys/types.h>

#include "common/base/message.h"
#include "profiler/profile.h"

enum { DEFAULT_SAMPLE_RATE = 1000, HIGHEST_SAMPLE_RATE = 20000, ALL_PROCESSES = -1 };

struct recorder_options {
    const char *path; /* the file to write, or NULL to keep the profile in memory */
    const char *command;
    unsigned rate; /* samples a second */
    bool counts, waits, gl_calls;
    bool prefers_timer;
    bool starts_paused;
};

/* Whether perf events may be used, and if so, whether they see the kernel. A failure names the setting to change. */
bool recorder_check_perf(bool *sees_kernel, struct error *error);

struct recorder;

/* Returns NULL on failure. */
struct recorder *recorder_create(const struct recorder_options *options, struct error *error);

/* Frees the recorder without saving the profile. */
void recorder_destroy(struct recorder *recorder);

/* What to put in the program's environment. The recorder owns the strings. */
struct recorder_needs {
    const char *libraries[4]; /* the file names to preload, ending with NULL */
    const char *trace_path;   /* for TRACE_VARIABLE */
};

/* Samples what this thread starts from now on: by perf events, or else by a timer inside the program. */
bool recorder_prepare(struct recorder *recorder, struct recorder_needs *needs, struct error *error);
void recorder_note_started(struct recorder *recorder, pid_t pid);

/* With `starts_paused`, this starts the recording of the given process. */
bool recorder_resume(struct recorder *recorder, pid_t pid, struct error *error);

/* Samples a running process and its future children, or ALL_PROCESSES. */
bool recorder_attach(struct recorder *recorder, pid_t pid, struct error *error);

/* The longest that the caller may wait between calls of recorder_drain. */
int recorder_interval_ms(const struct recorder *recorder);
void recorder_drain(struct recorder *recorder);

/* Adds a frame that did not come through the trace. Its times are from CLOCK_MONOTONIC; its `thread` is ignored. */
void recorder_add_frame(struct recorder *recorder, pid_t pid, pid_t tid, struct frame frame);

/* Returns the unfinished profile. The caller may only use its `run` and its notes. */
struct profile *recorder_profile(struct recorder *recorder);
uint64_t recorder_sample_count(const struct recorder *recorder);

/* Stops, adds symbols, writes the file and frees the recorder. `was_stopped` says that the program did not end by
 * itself. Returns NULL on failure. If a file was written, the returned profile lacks the samples and events. */
struct profile *recorder_finish(struct recorder *recorder, bool was_stopped, struct error *error);
