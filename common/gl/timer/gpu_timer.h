/* GPU time of batches of work, read late so that the program never waits for it.
 *
 * A batch is the work between two flushes. Time between batches is the CPU's, and is left out. */
#pragma once

#include "common/base/clock.h"
#include "common/gl/egl_dispatch.h"
#include "khronos/dispatch.h"

enum gpu_method {
    GPU_METHOD_NONE,
    GPU_METHOD_TIMESTAMPS, /* a timestamp before and after each batch */
    GPU_METHOD_FLUSHES,    /* from the GPU's clock at the flush to a timestamp after the batch */
    GPU_METHOD_ELAPSED,    /* an elapsed-time query around each batch */
    GPU_METHOD_FENCES,     /* from the flush until a thread sees a fence signalled */
    GPU_METHOD_COUNT,
};

extern const char *const gpu_method_names[GPU_METHOD_COUNT];
extern const char *const gpu_method_descriptions[GPU_METHOD_COUNT];

struct gpu_sample {
    uint64_t tag;
    int64_t ns; /* negative if the driver gave no usable answer */
};

/* Whether a time that may be too long by `slack_ns` must be called an upper bound. */
static inline bool gpu_slack_matters(int64_t ns, int64_t slack_ns)
{
    return slack_ns > ns / 5 && slack_ns > NS_PER_MS / 4;
}

struct gpu_timer;

/* Needs a current context; the timer belongs to it. Returns NULL if the driver lacks what the method needs. */
struct gpu_timer *gpu_timer_create(const struct gl_dispatch *gl, const struct egl_dispatch *egl,
                                   enum gpu_method method);

/* Its queries are deleted only if its context is current; otherwise they go with the context. */
void gpu_timer_destroy(struct gpu_timer *timer, bool context_is_current);

/* Call after a flush: a batch starts. */
void gpu_timer_open(struct gpu_timer *timer);

/* Call just before a flush; `finishes` if that is a glFinish, whose wait this may then do itself.
 * Returns false, and no sample will come, if too many batches are unanswered. */
bool gpu_timer_close(struct gpu_timer *timer, uint64_t tag, bool finishes);

/* Takes the oldest closed batch. Returns false if there is none, or, without `wait`, while it is not ready. */
bool gpu_timer_poll(struct gpu_timer *timer, bool wait, struct gpu_sample *sample);

bool gpu_timer_owns_query(const struct gpu_timer *timer, GLuint name);

/* Tries the methods against the wall clock in a private context, and returns the first that tells the truth.
 * `gl` describes the current context. */
enum gpu_method gpu_method_test(const struct gl_dispatch *gl, const struct egl_dispatch *egl);
