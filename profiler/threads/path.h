/* The critical path. It is found by walking back from the end, following each wait to the thread that ended it. */
#pragma once

#include "profiler/report/selection.h"
#include "profiler/threads/schedule.h"

/* The path treats the GPU as one more thread. */
#define GPU_THREAD (NO_THREAD - 1)

struct step {
    int64_t start_ns, end_ns;
    uint32_t thread;
    uint32_t wait; /* the wait's row, or NO_WAIT if it is not waiting or the cause is unknown */
    enum activity activity;
};

struct path {
    const struct schedule *schedule;
    int64_t from_ns, to_ns;
    uint32_t last_thread;
    ARRAY(struct step) steps; /* in order, without gaps */
    int64_t *held_up_ns;      /* by object: how long a thread on the path waited for it */
};

/* Covers the selected time range, which ends with a frame if the program has frames. The path ends on the thread that
 * draws, on the thread that ends the program, or on the only thread that is selected. */
void path_init(struct path *path, const struct schedule *schedule, const struct selection *selection);
void path_finish(struct path *path);

/* The step that a sample is on, or NULL. */
const struct step *path_step_of(const struct path *path, const struct sample *sample);

/* Adds `critical_path`: each thread's share. */
void path_describe_threads(const struct path *path, cJSON *answer);

/* gain.c: how much sooner the path would end if nobody had to wait for the object, with a core for every thread.
 * Dependencies that made nobody wait are not known, so it is an upper bound. */

struct dependencies;
struct dependencies *dependencies_create(const struct path *path);
void dependencies_destroy(struct dependencies *dependencies);
int64_t dependencies_gain_ns(const struct dependencies *dependencies, uint32_t object);
