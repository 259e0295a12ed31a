#include "interposer/capture/hitch.h"

#include <errno.h>
#include <inttypes.h>

#include "common/gl/call_cost.h"
#include "interposer/capture/recording.h"
#include "interposer/control/server.h"
#include "interposer/egl/surfaces.h"
#include "interposer/output.h"

/* A replay must run all frames since the snapshot, so their time is limited as well as their size. */
enum { MEMORY_CAP = 64 << 20, FRAMES_AFTER = 10 };
#define TIME_CAP_NS (5 * NS_PER_SECOND)

static struct hitch {
    enum { IDLE, RECORDING, AWAITING_TIMES } phase;
    char *path;
    const char *variable;
    int64_t limit_ns;

    int64_t own_since_ns;
    int own_depth;
    size_t snapshot_size;
    int64_t recorded_ns;
    bool began_mid_pass; /* the current frame; no thread is held, since that would make frames slow */

    uint64_t slow_frame;
    struct record_writer *writer;
    struct output output;
} hitch;

static void take_snapshot(void)
{
    recording_start(record_writer_create_held(), UINT64_MAX);
    hitch.phase = RECORDING;
    hitch.recorded_ns = 0;
}

static void drop_recording(struct context *context)
{
    recording_stop(context);
    record_writer_close(recording.writer);
}

void hitch_watch(const char *path, const char *variable, int64_t limit_ns)
{
    hitch = (struct hitch){.path = text_copy(path), .variable = variable, .limit_ns = limit_ns};
    take_snapshot();
}

static void become_idle(void)
{
    free(hitch.path);
    hitch = (struct hitch){0};
}

void hitch_cancel(void)
{
    if (hitch.phase != RECORDING)
        return;
    drop_recording(current_context);
    become_idle();
}

bool hitch_is_busy(void)
{
    return hitch.phase != IDLE;
}

bool hitch_is_recording(void)
{
    return hitch.phase == RECORDING;
}

void hitch_own_time_begin(void)
{
    if (hitch.phase == RECORDING && hitch.own_depth++ == 0)
        hitch.own_since_ns = thread_time_suspend();
}

void hitch_own_time_end(void)
{
    if (hitch.own_depth > 0 && --hitch.own_depth == 0)
        frames_leave_out_since(hitch.own_since_ns);
}

/* The frame of a snapshot is slowed in ways that cannot be timed, as by waits for the GPU. */
static bool is_slow(uint64_t frame, int64_t ns)
{
    return frame > recording.first_frame && ns > hitch.limit_ns;
}

bool hitch_frame_is_slow(void)
{
    return is_slow(frames_current(), frames_elapsed_ns());
}

static void fail_with(int cause)
{
    char *failure = capture_complain(&hitch.output, cause);
    server_hitch_ended(failure);
    free(failure);
    become_idle();
}

/* Reading each frame's picture would make every frame wait for the GPU, so one that was slow only in its swap has
 * none yet. A window's is gone by now. */
static void make_up_picture(struct context *context, uint64_t frame)
{
    if (recording.last_picture.data && recording.picture_frame == frame)
        return;
    pixels_finish(&recording.last_picture);
    if (context->draw && context->draw->is_pbuffer && settings.frame_end == FRAME_END_SWAP)
        picture_of_surface(context, context->draw);
    else
        recording_mark(FIDELITY_NOTE, "the frame's picture",
                       "had gone by the time that the frame proved slow, so its replay cannot be checked");
}

static void save(struct context *context, const struct frame_row *row)
{
    struct emitter facts = {.stream = CHUNK_FACTS};
    make_up_picture(context, row->number);
    recording_mark_frame_end(context, row->number);
    recording_describe_program(row->number);
    recording_mark_cut_pass(hitch.began_mid_pass || lockstep_cuts_a_pass());
    emit_glspyHitch(&facts, hitch.limit_ns, row->number - recording.first_frame);
    for (const struct slow_call *call = row->slow_calls; call < row->slow_calls + SLOW_CALLS_KEPT && call->ns; call++)
        emit_glspySlowCalls(&facts, cost_kind_names[call->kind], gl_commands[call->command].name, call->count,
                            call->ns);
    recording_expect_last_picture();
    recording_stop(context);
    hitch.writer = recording.writer;
    hitch.slow_frame = row->number;
    hitch.phase = AWAITING_TIMES;
    struct output_request request = {MEDIA_GLSPY, hitch.variable,
                                     .is_default_name = hitch.variable && !settings.capture_path};
    int fd = output_open(&hitch.output, hitch.path, request);
    if (fd >= 0 && record_writer_release(hitch.writer, fd))
        return;
    int cause = errno;
    record_writer_close(hitch.writer);
    fail_with(cause);
}

static void close_file(void)
{
    const struct frame_row *row = frames_row(hitch.slow_frame);
    recording_add_frame_times(hitch.writer, hitch.slow_frame);
    int cause = record_writer_close(hitch.writer) ?: output_error(&hitch.output);
    if (cause) {
        fail_with(cause);
        return;
    }
    struct bytes causes = {0};
    slow_calls_describe(row->slow_calls, &causes);
    if (!settings.quiet)
        message("captured frame %" PRIu64 " in %s; it took %.1f ms%s", row->number, hitch.output.file.path,
                ns_to_ms(row->ns[MEASURE_FRAME]), bytes_text(&causes));
    bytes_finish(&causes);
    report_event(REPORT_SAVED, hitch.output.file.path);
    output_keep(&hitch.output);
    server_hitch_ended(NULL);
    become_idle();
}

static void record_onward(struct context *context, const struct frame_row *row)
{
    recording_mark_frame_end(context, row->number);
    hitch.began_mid_pass = lockstep_cuts_a_pass();
    size_t size = record_writer_end_prelude(recording.writer);
    if (row->number == recording.first_frame)
        hitch.snapshot_size = size;
    else
        hitch.recorded_ns += row->ns[MEASURE_FRAME];
    if (size - hitch.snapshot_size <= MEMORY_CAP && hitch.recorded_ns <= TIME_CAP_NS)
        return;
    drop_recording(context);
    take_snapshot();
    frames_restart_clock();
}

void hitch_after_frame(struct context *context)
{
    const struct frame_row *row = frames_row(frames_current() - 1);
    if (hitch.phase == AWAITING_TIMES && row->number >= hitch.slow_frame + FRAMES_AFTER)
        close_file();
    if (hitch.phase != RECORDING)
        return;
    (is_slow(row->number, row->ns[MEASURE_FRAME]) ? save : record_onward)(context, row);
}

void hitch_at_exit(void)
{
    if (hitch.phase == AWAITING_TIMES)
        close_file();
    if (hitch.phase != RECORDING)
        return;
    if (!settings.report_path && frames_current() > 0)
        message("no frame took more than %g ms, so none was captured", ns_to_ms(hitch.limit_ns));
    drop_recording(NULL);
    become_idle();
}

void hitch_reset_in_child(void)
{
    if (hitch.phase == AWAITING_TIMES)
        record_writer_abandon(hitch.writer);
    hitch = (struct hitch){0};
}
