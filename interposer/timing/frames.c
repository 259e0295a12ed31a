#include "interposer/timing/frames.h"

#include <unistd.h>

#include "interposer/control/server.h"
#include "interposer/timing/frame_end.h"
#include "interposer/timing/log.h"
#include "interposer/timing/summary.h"
#include "interposer/timing/timeline.h"

/* A frame whose GPU time has not come after this many more goes without. */
enum { ROWS = 128 };

static struct frames {
    bool started, exited;
    int64_t run_start_ns, frame_start_ns, left_out_ns;
    uint64_t current, retired;
    struct frame_row rows[ROWS];
} frames;

static SHIM_THREAD_LOCAL struct {
    uint64_t frame;
    int64_t ns;
} waited;

static struct frame_row *current_row(void)
{
    return &frames.rows[frames.current % ROWS];
}

bool frames_start(void)
{
    if (frames.started)
        return false;
    frames.run_start_ns = frames.frame_start_ns = clock_now_ns();
    return frames.started = true;
}

void frames_restart_clock(void)
{
    frames.frame_start_ns = clock_now_ns();
    __atomic_store_n(&frames.left_out_ns, 0, __ATOMIC_RELAXED);
}

void frames_begin_no_earlier_than(int64_t start_ns)
{
    if (frames.current > 0 && start_ns > frames.frame_start_ns)
        frames.frame_start_ns = start_ns;
}

void frames_leave_out(int64_t ns)
{
    __atomic_fetch_add(&frames.left_out_ns, ns, __ATOMIC_RELAXED);
}

int64_t frames_elapsed_ns(void)
{
    return clock_now_ns() - frames.frame_start_ns - __atomic_load_n(&frames.left_out_ns, __ATOMIC_RELAXED);
}

int64_t frames_run_ns(void)
{
    return frames.started ? clock_now_ns() - frames.run_start_ns : 0;
}

uint64_t frames_current(void)
{
    return __atomic_load_n(&frames.current, __ATOMIC_RELAXED);
}

void wait_add(enum wait_kind kind, int64_t ns)
{
    timeline_add_wait(kind, ns);
    uint64_t frame = frames_current();
    waited.ns = (waited.frame == frame ? waited.ns : 0) + ns;
    waited.frame = frame;
}

static void retire(uint64_t keep_at_most)
{
    for (; frames.retired < frames.current; frames.retired++) {
        struct frame_row *row = &frames.rows[frames.retired % ROWS];
        if (row->open_batches > 0 && frames.current - frames.retired <= keep_at_most)
            break;
        if (row->open_batches > 0)
            row->ns[MEASURE_GPU] = -1;
        log_add(row);
        summary_add(row);
        server_publish(row);
        timeline_add_frame(row);
    }
}

void frames_collect_counters(struct context *context)
{
    uint64_t *sums = (uint64_t *)&current_row()->counters, *reported = (uint64_t *)&context->reported;
    for (size_t i = 0; i < sizeof(struct counters) / sizeof(uint64_t); i++) {
        uint64_t total = __atomic_load_n((uint64_t *)&context->counters + i, __ATOMIC_RELAXED);
        sums[i] += total - reported[i];
        reported[i] = total;
    }
}

void frames_end(struct context *context)
{
    int64_t now = clock_now_ns(),
            length = now - frames.frame_start_ns - __atomic_exchange_n(&frames.left_out_ns, 0, __ATOMIC_RELAXED);
    int64_t waits = waited.frame == frames.current ? waited.ns : 0;
    struct frame_row *row = current_row();
    row->number = frames.current;
    row->tid = gettid();
    row->end_ns = now;
    row->ns[MEASURE_FRAME] = length;
    row->ns[MEASURE_CPU] = waits < length ? length - waits : 0;
    slow_calls_take(length, row->slow_calls);
    for (struct context *each = contexts; each; each = each->next)
        frames_collect_counters(each);
    if (frames.current == 0)
        summary_greet(context);

    __atomic_store_n(&frames.current, frames.current + 1, __ATOMIC_RELAXED);
    frames.frame_start_ns = now;
    retire(ROWS - 1);
    *current_row() = (struct frame_row){0};
}

void frames_note_capturing(void)
{
    current_row()->captured = true;
}

void frames_note_experiment(void)
{
    current_row()->in_experiment = true;
}

const struct frame_row *frames_row(uint64_t number)
{
    return number < frames.current && frames.current - number < ROWS ? &frames.rows[number % ROWS] : NULL;
}

uint64_t frames_expect_gpu_time(void)
{
    current_row()->open_batches++;
    return frames.current;
}

void frames_add_gpu_time(uint64_t frame, int64_t ns)
{
    if (frame < frames.retired)
        return;
    struct frame_row *row = &frames.rows[frame % ROWS];
    row->open_batches--;
    row->ns[MEASURE_GPU] = ns < 0 || row->ns[MEASURE_GPU] < 0 ? -1 : row->ns[MEASURE_GPU] + ns;
}

void frames_at_exit(void)
{
    if (!frames.started || frames.exited)
        return;
    frames.exited = true;
    retire(0);
    if (frames.current == 0)
        frame_end_hint();
    summary_finish(frames.current);
}

void frames_reset_in_child(void)
{
    frames = (struct frames){0};
    waited.ns = 0;
    log_reset_in_child();
    summary_reset_in_child();
}
