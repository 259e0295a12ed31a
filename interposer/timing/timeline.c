#include "interposer/timing/timeline.h"

/* Shorter ones would only cost their stacks. */
enum { SHORTEST_WAIT_NS = 20000 };

static bool wants_waits(void)
{
    return trace && trace->wants_waits;
}

void timeline_add_frame(const struct frame_row *row)
{
    struct trace_frame more = {.tid = row->tid, .gpu_note = row->gpu_note};
    memcpy(more.ns, row->ns, sizeof more.ns);
    trace_write((struct trace_event){.type = EVENT_FRAME, .time_ns = row->end_ns, .object = row->number}, &more,
                sizeof more);
}

void timeline_add_wait(enum wait_kind kind, int64_t end_ns, int64_t ns)
{
    if (!wants_waits() || ns < SHORTEST_WAIT_NS)
        return;
    struct trace_event event = {.type = EVENT_LATE_WAIT, .kind = kind, .time_ns = end_ns, .other = ns};
    trace_measure_stack(NULL);
    trace_write_stack(event, NULL);
}

void timeline_submit(const struct context *context, int64_t time_ns)
{
    if (wants_waits())
        trace_write((struct trace_event){.type = EVENT_GPU_SUBMIT, .time_ns = time_ns, .object = (uintptr_t)context},
                    NULL, 0);
}

void timeline_add_batch(const struct context *context, int64_t ns)
{
    if (wants_waits())
        trace_write(
            (struct trace_event){
                .type = EVENT_GPU_DONE, .time_ns = clock_now_ns(), .object = (uintptr_t)context, .other = ns},
            NULL, 0);
}

void timeline_call(struct context *context, struct gl_call *call, const struct hook *next)
{
    const char *name = gl_call_command(call)->name;
    int64_t start = clock_now_ns();
    forward(context, call, next);
    trace_write((struct trace_event){.type = EVENT_GL_CALL, .time_ns = start, .other = clock_now_ns() - start}, name,
                strlen(name));
}
