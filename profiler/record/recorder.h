/* Records a profile of other processes. Whoever uses it starts the program, and calls recorder_drain often. */
#pragma once

#include <sys/types.h>

#include "common/base/message.h"
#include "profiler/profile.h"

enum { DEFAULT_SAMPLE_RATE = 1000, HIGHEST_SAMPLE_RATE = 20000, ALL_PROCESSES = -1 };

struct recorder_options {
    const char *path; /* of the file to write; NULL keeps all in memory */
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

/* Writes nothing. */
void recorder_destroy(struct recorder *recorder);

/* What a program must be started with. Both belong to the recorder. */
struct recorder_needs {
    const char *libraries[4]; /* to preload, by file name; NULL follows the last */
    const char *trace_path;   /* for TRACE_VARIABLE */
};

/* Samples what this thread starts from now on: by perf events, or else by a timer inside the program. */
bool recorder_prepare(struct recorder *recorder, struct recorder_needs *needs, struct error *error);
void recorder_note_started(struct recorder *recorder, pid_t pid);

/* After `starts_paused`: the recording starts now, and is of this process. */
bool recorder_resume(struct recorder *recorder, pid_t pid, struct error *error);

/* Samples a process that runs, and what it starts, or ALL_PROCESSES. */
bool recorder_attach(struct recorder *recorder, pid_t pid, struct error *error);

/* How long recorder_drain may be left uncalled. */
int recorder_interval_ms(const struct recorder *recorder);
void recorder_drain(struct recorder *recorder);

/* For frames that came another way. Their times are CLOCK_MONOTONIC's, and `thread` is ignored. */
void recorder_add_frame(struct recorder *recorder, pid_t pid, pid_t tid, struct frame frame);

/* So far. Only its run and its notes may be used, and the notes added to. */
struct profile *recorder_profile(struct recorder *recorder);
uint64_t recorder_sample_count(const struct recorder *recorder);

/* Stops, adds symbols, writes the file and frees the recorder. `was_stopped`: the program still runs, or was ended for
 * us. Returns NULL on failure. With a file, the profile that is returned lacks the samples and events. */
struct profile *recorder_finish(struct recorder *recorder, bool was_stopped, struct error *error);
