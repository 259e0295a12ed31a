#include "interposer/timing/frames.h"

#include <unistd.h>

#include "interposer/capture/capture.h"
#include "interposer/control/server.h"
#include "interposer/override/hooks.h"
#include "interposer/track/objects.h"
#include "interposer/threads/handover.h"
#include "interposer/timing/frame_end.h"
#include "interposer/timing/log.h"
#include "interposer/timing/summary.h"
#include "interposer/timing/timeline.h"

/* A frame's GPU time stays unknown if it has not come this many frames later. */
enum { ROWS = 128 };
#define RECENT_NS (2 * NS_PER_SECOND)

static struct frames {
    bool started, exited;
    int64_t run_start_ns, frame_start_ns, left_out_ns;
    int64_t period_start_ns;
    uint64_t current, retired, early;
    uint64_t first_recent; /* the frames from this one on give the current frame rate */
    int64_t recent_ns;     /* the sum of their periods */
    uint32_t pace_ms, recent_pace_ms;
    struct frame_row rows[ROWS];
} frames;

static SHIM_THREAD_LOCAL pid_t own_tid; /* kept, since asking costs a system call */

static struct frame_row *current_row(void)
{
    return &frames.rows[frames.current % ROWS];
}

bool frames_start(void)
{
    if (frames.started)
        return false;
    frames.run_start_ns = frames.frame_start_ns = frames.period_start_ns = clock_now_ns();
    thread_time_restart(frames.frame_start_ns);
    return frames.started = true;
}

void frames_restart_clock(void)
{
    frames.frame_start_ns = clock_now_ns();
    thread_time_restart(frames.frame_start_ns);
    __atomic_store_n(&frames.left_out_ns, 0, __ATOMIC_RELAXED);
}

void frames_note_hold(uint32_t pace_ms, int64_t paused_ns)
{
    frames.pace_ms = pace_ms;
    frames.period_start_ns += paused_ns;
}

void frames_begin_no_earlier_than(int64_t start_ns)
{
    if (frames.current > 0 && start_ns > frames.frame_start_ns)
        frames.frame_start_ns = frames.period_start_ns = start_ns;
}

void frames_leave_out(int64_t ns)
{
    __atomic_fetch_add(&frames.left_out_ns, ns, __ATOMIC_RELAXED);
}

void frames_leave_out_since(int64_t start_ns)
{
    frames_leave_out(thread_time_resume() - start_ns);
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

uint64_t frames_counted(void)
{
    return frames.current - frames.early;
}

double frames_recent_fps(void)
{
    return frames.current > 1 ? frame_rate(frames.current - frames.first_recent, frames.recent_ns) : 0;
}

static void make_gpu_time_unknown(struct frame_row *row, enum gpu_note why)
{
    row->ns[MEASURE_GPU] = -1;
    row->gpu_note = why;
}

static void retire(uint64_t keep_at_most)
{
    for (; frames.retired < frames.current; frames.retired++) {
        struct frame_row *row = &frames.rows[frames.retired % ROWS];
        if (row->open_batches > 0 && frames.current - frames.retired <= keep_at_most)
            break;
        if (row->open_batches > 0)
            make_gpu_time_unknown(row, GPU_NOTE_LATE);
        log_add(row);
        summary_add(row);
        server_publish(row);
        timeline_add_frame(row);
    }
}

void frames_collect_counters(struct context *context)
{
    if (context->immediate.list)
        return; /* the list's calls have been counted, and will be taken back */
    struct counters counters = handover_take_counters(context);
    uint64_t *sums = (uint64_t *)&current_row()->counters, *reported = (uint64_t *)&context->reported;
    for (size_t i = 0; i < sizeof counters / sizeof(uint64_t); i++) {
        uint64_t total = MAX(((uint64_t *)&counters)[i], reported[i]);
        sums[i] += total - reported[i];
        reported[i] = total;
    }
}

/* Overrides and edits are switched only between frames, and are off while one is recorded. */
static uint32_t changes_in_force(void)
{
    struct override_choice choice = override_choice();
    if (current_row()->captured || capture_serial())
        return 0;
    return choice.active |
           (choice.active & DRAW_OVERRIDES && override_choice_is_narrowed(&choice) ? CHANGE_SOME_DRAWS : 0) |
           (edited_program_count ? CHANGE_SHADERS : 0);
}

void frames_name_changes(uint32_t changes, struct bytes *text)
{
    for (; changes; changes &= changes - 1)
        bytes_printf(text, "%s%s", change_names[__builtin_ctz(changes)], changes & (changes - 1) ? "+" : "");
}

/* Frame 0 holds the loading, so the recent frames start anew after it. */
static void add_to_recent(const struct frame_row *row)
{
    if (row->number <= 1 || row->changes != frames_row(row->number - 1)->changes ||
        frames.pace_ms != frames.recent_pace_ms) {
        frames.first_recent = row->number;
        frames.recent_ns = 0;
        frames.recent_pace_ms = frames.pace_ms;
    }
    frames.recent_ns += row->period_ns;
    for (; frames.first_recent < row->number; frames.first_recent++) {
        int64_t without_first_ns = frames.recent_ns - frames.rows[frames.first_recent % ROWS].period_ns;
        if (without_first_ns < RECENT_NS && row->number - frames.first_recent < ROWS - 1)
            break;
        frames.recent_ns = without_first_ns;
    }
}

/* The frame is shorter than the thread's span if the main surface has changed. Its parts then keep their shares. */
static void split_frame(int64_t ns[MEASURE_COUNT], struct thread_time spent, int64_t left_out_ns)
{
    int64_t length = ns[MEASURE_FRAME], whole = MAX(spent.span_ns - left_out_ns, spent.wait_ns + spent.idle_ns);
    double scale = length > 0 && whole > 0 ? (double)length / (double)whole : 0;
    ns[MEASURE_WAIT] = (int64_t)((double)spent.wait_ns * scale);
    ns[MEASURE_IDLE] = (int64_t)((double)spent.idle_ns * scale);
    ns[MEASURE_CPU] = MAX(length - ns[MEASURE_WAIT] - ns[MEASURE_IDLE], 0);
    if (!spent.is_known)
        ns[MEASURE_CPU] = ns[MEASURE_WAIT] = ns[MEASURE_IDLE] = -1;
}

void frames_end(struct context *context)
{
    int64_t now = clock_now_ns(), left_out_ns = __atomic_exchange_n(&frames.left_out_ns, 0, __ATOMIC_RELAXED);
    int64_t length = now - frames.frame_start_ns - left_out_ns;
    struct frame_row *row = current_row();
    row->number = frames.current;
    row->tid = own_tid ?: (own_tid = gettid());
    row->end_ns = now;
    row->ns[MEASURE_FRAME] = length;
    split_frame(row->ns, thread_time_restart(now), left_out_ns);
    row->period_ns = now - frames.period_start_ns;
    row->changes = changes_in_force() | row->slowed_by;
    row->is_early = (double)(frames.frame_start_ns - frames.run_start_ns) < settings.count_after_s * NS_PER_SECOND;
    frames.early += row->is_early;
    add_to_recent(row);
    slow_calls_take(length, row->slow_calls);
    for (struct context *each = contexts; each; each = each->next)
        frames_collect_counters(each);
    if (frames.current == 0)
        summary_greet(context);

    __atomic_store_n(&frames.current, frames.current + 1, __ATOMIC_RELAXED);
    frames.frame_start_ns = frames.period_start_ns = now;
    retire(ROWS - 1);
    *current_row() = (struct frame_row){0};
}

void frames_note_capturing(void)
{
    current_row()->captured = true;
}

void frames_note_slowed(uint32_t change)
{
    current_row()->slowed_by |= change;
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

/* Returns NULL if the answer comes too late, or if the frame's time is unknown anyway. */
static struct frame_row *take_answer_for(uint64_t frame)
{
    if (frame < frames.retired)
        return NULL;
    struct frame_row *row = &frames.rows[frame % ROWS];
    row->open_batches--;
    return row->ns[MEASURE_GPU] < 0 ? NULL : row;
}

void frames_add_gpu_time(uint64_t frame, int64_t ns, int64_t slack_ns)
{
    struct frame_row *row = take_answer_for(frame);
    if (!row)
        return;
    row->ns[MEASURE_GPU] += ns;
    row->gpu_slack_ns += slack_ns;
    row->gpu_note = gpu_slack_matters(row->ns[MEASURE_GPU], row->gpu_slack_ns) ? GPU_NOTE_UPPER_BOUND : GPU_NOTE_NONE;
}

void frames_add_unknown_gpu_time(uint64_t frame, enum gpu_note why)
{
    struct frame_row *row = take_answer_for(frame);
    if (row)
        make_gpu_time_unknown(row, why);
}

void frames_at_exit(void)
{
    if (!frames.started || frames.exited)
        return;
    frames.exited = true;
    retire(0);
    if (frames.current == 0)
        frame_end_hint();
    summary_finish(frames_counted(), frames.early);
}

void frames_reset_in_child(void)
{
    frames = (struct frames){0};
    own_tid = 0;
    log_reset_in_child();
    summary_reset_in_child();
}
