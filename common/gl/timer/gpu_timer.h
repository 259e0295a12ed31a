/* Measures the GPU time of batches of work, and reads it late so that the program never waits for it.
 *
 * A batch is the work between two points at which the driver may submit. The time between batches is the CPU's, and
 * is left out. */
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
    int64_t ns;       /* negative if the driver gave no usable answer */
    int64_t slack_ns; /* by how much `ns` may be too long, since the work's start or end was not seen */
    uint64_t draws;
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

/* Starts a batch. Call it after anything that may have submitted, and before the batch's work. */
void gpu_timer_open(struct gpu_timer *timer);

/* Tells the fence method that the driver may start on the open batch now. */
void gpu_timer_may_submit(struct gpu_timer *timer);

/* Ends the open batch, whose sample will repeat `tag` and `draws`. Returns false if no sample will come.
 * The fence method may make the driver flush here, and the flush method always does. */
bool gpu_timer_close(struct gpu_timer *timer, uint64_t tag, uint64_t draws);

/* The same for the fence method, when the work has been waited for since gpu_timer_may_submit. It needs no fence. */
bool gpu_timer_close_finished(struct gpu_timer *timer, uint64_t tag);

/* Compares the GPU's clock with the CPU's, if the method uses it. Closing a batch does so as often as is needed. */
void gpu_timer_read_clock(struct gpu_timer *timer);

/* When the batch that was closed last went to the GPU, as nearly as is known. */
int64_t gpu_timer_submitted_ns(const struct gpu_timer *timer);

/* Whether so many batches are unanswered that no other can be closed. */
bool gpu_timer_is_full(const struct gpu_timer *timer);

/* Flushes, if any closed batch has not been flushed yet. */
void gpu_timer_flush(struct gpu_timer *timer);

/* Tells that something else has flushed the closed batches. */
void gpu_timer_note_flush(struct gpu_timer *timer);

/* Takes the oldest closed batch. Returns false if there is none, or, without `wait`, while it is not ready.
 * Without `wait` it asks only about flushed batches, since the question would make the driver flush. */
bool gpu_timer_poll(struct gpu_timer *timer, bool wait, struct gpu_sample *sample);

/* Whether gpu_timer_poll would call GL, and so needs the timer's context to be current. */
bool gpu_timer_awaits_queries(const struct gpu_timer *timer);

/* Changes an elapsed-time timer to the fence method, and drops its open batch. The closed ones are still answered. */
void gpu_timer_use_fences(struct gpu_timer *timer, const struct egl_dispatch *egl);

bool gpu_timer_owns_query(const struct gpu_timer *timer, GLuint name);

enum gpu_timer_use {
    GPU_TIMER_IN_PROGRAM, /* it must neither wait nor split a render pass */
    GPU_TIMER_IN_REPLAY,  /* it need only be true */
};

struct gpu_findings {
    enum gpu_method method;
    bool flush_is_harmless; /* the driver stores a pass's buffers even if they are invalidated */
};

/* Tries the methods in a private context, and finds the first that agrees with the wall clock and suits the use.
 * `gl` describes the current context. */
struct gpu_findings gpu_method_test(const struct gl_dispatch *gl, const struct egl_dispatch *egl,
                                    enum gpu_timer_use use);
