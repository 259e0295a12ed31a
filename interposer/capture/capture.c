/* Starts and ends captures. */
#include "interposer/capture/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/files.h"
#include "interposer/capture/crash.h"
#include "interposer/capture/hitch.h"
#include "interposer/capture/recording.h"
#include "interposer/control/server.h"
#include "interposer/egl/surfaces.h"
#include "interposer/lifetime.h"
#include "interposer/output.h"
#include "interposer/timing/frames.h"

static struct captures {
    bool requested_one_started, started_by_program;
    struct output output;

    struct planned_capture {
        char *path; /* NULL for the default name */
        const char *variable;
        bool is_default_name;
        struct range frames;
    } planned; /* valid during its lead-in */
    bool leads_in;
} captures;

char *capture_complain(struct output *output, int cause)
{
    const char *words = output_cause_text(cause);
    message("cannot write the capture %s: %s; choose another place with %s", output->file.path, words,
            settings.report_path ? "-o" : "GLSPY_OUT");
    report_event(REPORT_FAILED, output->file.path);
    output_discard(output);
    return text_format("cannot write the capture: %s; choose another place with -o", words);
}

static void complain(struct output *output, int cause)
{
    char *failure = capture_complain(output, cause);
    server_capture_ended(failure);
    free(failure);
}

/* Waits for the last chunks: the program may call exec or _exit next, and the file must be whole by then. */
static bool close_file(void)
{
    struct output *output = &captures.output;
    int cause = record_writer_close(recording.writer) ?: output_error(output);
    if (cause) {
        complain(output, cause);
        return false;
    }
    output_claim(output);
    if (!settings.quiet && recording.frames_ended > 1)
        message("captured frames %" PRIu64 "-%" PRIu64 " in %s", recording.first_frame,
                recording.first_frame + recording.frames_ended - 1, output->file.path);
    else if (!settings.quiet)
        message("captured frame %" PRIu64 " in %s", recording.first_frame, output->file.path);
    report_event(REPORT_SAVED, output->file.path);
    output_keep(output);
    server_capture_ended(NULL);
    return true;
}

/* The caller frees it. */
static char *full_path_for(const char *path, const char *tag)
{
    char *own_name = text_format("%s-%s.glspy", program_invocation_short_name, tag);
    char *full_path = path_absolute(path ?: own_name);
    free(own_name);
    return full_path;
}

static bool start(const char *path, const char *variable, bool is_default_name, uint64_t last_frame)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, frames_current());
    char *full_path = full_path_for(path, number);
    /* A process that only looks at the driver also begins frame 0, and must leave the path to the one that draws. */
    struct output_request request = {MEDIA_GLSPY, variable, is_default_name, .claims_later = frames_current() == 0};
    int fd = output_open(&captures.output, full_path, request);
    struct record_writer *writer = fd < 0 ? NULL : record_writer_create(fd);
    int cause = errno;
    free(full_path);
    if (!writer) {
        complain(&captures.output, cause);
        return false;
    }
    captures.started_by_program = false;
    recording_start(writer, last_frame);
    recording_describe_program(frames_current());
    recording_add_frame_times(writer, frames_current());
    recording_mark_cut_pass(lockstep_cuts_a_pass());
    report_event(REPORT_BEGUN, captures.output.file.path);
    crash_watch(captures.output.file.path);
    return true;
}

static bool stop(struct context *context)
{
    recording_expect_last_picture();
    recording_stop(context);
    return close_file();
}

void recording_end_frame(struct context *context)
{
    if (hitch_is_recording())
        return; /* the frame's time is not known yet */
    recording_mark_frame_end(context, frames_current());
    recording_mark_cut_pass(recording.last_frame != UINT64_MAX && lockstep_cuts_a_pass());
    if (captures.output.wanted && output_claim(&captures.output)) {
        record_writer_note_rename(recording.writer);
        report_event(REPORT_BEGUN, captures.output.file.path);
    }
    if (frames_current() >= recording.last_frame || record_writer_flush(recording.writer) != 0 ||
        output_error(&captures.output) != 0)
        stop(context);
}

const char *capture_refusal(const struct context *context)
{
    static char text[256];
    struct gl_version version = context->gl.version;
    if (!context->is_followed || context->can_be_captured)
        return NULL;
    snprintf(text, sizeof text,
             "cannot capture: the program draws with %s %d.%d, and a capture needs OpenGL ES 2.0 or later; switch the "
             "program to that if it can be, or use run, watch, diagnose or profile",
             gl_api_name(version.api), version.number / 10, version.number % 10);
    return text;
}

static bool refuse(const struct context *context)
{
    const char *refusal = capture_refusal(context);
    if (refusal) {
        message("%s", refusal);
        report_event(REPORT_FAILED, "the capture");
    }
    return refusal;
}

static bool has_capturable_context(void)
{
    const struct context *context = contexts;
    while (context && !context->can_be_captured)
        context = context->next;
    return context;
}

static void abandon(const char *reason)
{
    if (hitch_is_recording()) {
        hitch_cancel();
        server_hitch_ended(reason);
        return;
    }
    recording_stop(NULL);
    record_writer_close(recording.writer);
    output_discard(&captures.output);
    server_capture_ended(reason);
}

/* A program may make contexts of several kinds to see what the driver has, so only a frame shows what it draws with. */
bool capture_refuse_what_is_asked(const struct context *context)
{
    if (context->can_be_captured)
        return false;
    bool was_running = running_capture;
    bool is_asked = settings.captures &&
                    (was_running || (!captures.requested_one_started &&
                                     (frames_current() >= settings.capture_frames.first || !has_capturable_context())));
    bool has_trigger = (settings.trigger.signal || settings.trigger.key[0]) && frames_current() == 1;
    if (was_running)
        abandon(capture_refusal(context));
    captures.requested_one_started |= is_asked;
    if (is_asked || was_running || (has_trigger && !has_capturable_context()))
        refuse(context);
    return is_asked;
}

bool capture_is_busy(void)
{
    return running_capture || captures.leads_in;
}

/* The first frame that a capture which is asked for now can hold. */
static uint64_t earliest_frame(void)
{
    return frames_current() + (lockstep_has_feeders() ? LEAD_IN_FRAMES : 0);
}

/* Starts it now if its first frame has come, and otherwise then. */
static bool plan(const char *path, const char *variable, bool is_default_name, struct range frames)
{
    if (frames.first <= frames_current())
        return start(path, variable, is_default_name, frames.last);
    captures.planned = (struct planned_capture){path ? text_copy(path) : NULL, variable, is_default_name, frames};
    return captures.leads_in = true;
}

/* The frames of the capture that is running or is next. Of one without an end, only the start is kept in step. */
static bool frames_to_capture(struct range *frames)
{
    bool is_chosen = settings.captures && !captures.requested_one_started && settings.slower_than_ms == 0 &&
                     settings.capture_after_s == 0;
    *frames = running_capture     ? (struct range){recording.first_frame, recording.last_frame}
              : captures.leads_in ? captures.planned.frames
                                  : settings.capture_frames;
    return running_capture ? frames->last != UINT64_MAX : captures.leads_in || is_chosen;
}

enum lockstep capture_lockstep_phase(void)
{
    struct range frames;
    if (!frames_to_capture(&frames))
        return LOCKSTEP_OFF;
    bool is_near = frames_current() < frames.first && frames.first - frames_current() <= LEAD_IN_FRAMES;
    return running_capture ? LOCKSTEP_CAPTURE : is_near && lockstep_has_feeders() ? LOCKSTEP_LEAD_IN : LOCKSTEP_OFF;
}

bool capture_borders_on_frame_end(void)
{
    struct range frames;
    return frames_to_capture(&frames) && (running_capture || frames_current() + 1 == frames.first);
}

void capture_start_if_due(void)
{
    struct planned_capture *planned = &captures.planned;
    if (captures.leads_in && frames_current() >= planned->frames.first) {
        captures.leads_in = false;
        start(planned->path, planned->variable, planned->is_default_name, planned->frames.last);
        free(planned->path);
    }
    if (!settings.captures || captures.requested_one_started || capture_is_busy() ||
        frames_current() < settings.capture_frames.first ||
        (double)frames_run_ns() < settings.capture_after_s * NS_PER_SECOND)
        return;
    captures.requested_one_started = true;
    if (settings.slower_than_ms > 0) {
        char *path = full_path_for(settings.capture_path, "slow");
        hitch_watch(path, "GLSPY_OUT", (int64_t)(settings.slower_than_ms * NS_PER_MS));
        free(path);
        return;
    }
    struct range frames = settings.capture_frames;
    if (settings.capture_after_s > 0)
        frames = (struct range){earliest_frame(), MAX(earliest_frame(), frames.last)};
    if (!plan(settings.capture_path, "GLSPY_OUT", !settings.capture_path, frames) && settings.quit_after_capture)
        lifetime_quit();
}

bool capture_start_frames(const char *path, uint64_t frames, bool may_lead_in)
{
    uint64_t first = may_lead_in ? earliest_frame() : frames_current();
    return plan(path, NULL, !path, (struct range){first, first + frames - 1});
}

void capture_start_numbered(const struct context *context)
{
    if (refuse(context))
        return;
    uint64_t frame = earliest_frame();
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, frame);
    char *path = settings.capture_path ? path_with_infix(settings.capture_path, number) : NULL;
    plan(path, "GLSPY_TRIGGER", true, (struct range){frame, frame});
    captures.requested_one_started |= !settings.captures;
    free(path);
}

bool capture_is_done(void)
{
    return captures.requested_one_started && !capture_is_busy() && !hitch_is_busy();
}

bool capture_start_now(const char *path)
{
    shim_lock();
    bool started = !capture_is_busy() && !refuse(current_context) && start(path, NULL, !path, UINT64_MAX);
    captures.started_by_program |= started;
    shim_unlock();
    return started;
}

bool capture_end_now(struct context *context)
{
    shim_lock();
    bool ours = running_capture && captures.started_by_program && !hitch_is_recording();
    if (ours && recording.rendered && context->can_be_captured) {
        picture_of_framebuffer(context, GL_DRAW_FRAMEBUFFER);
        recording_mark_frame_end(context, frames_current());
    }
    bool saved = ours && stop(context);
    shim_unlock();
    return saved;
}

void capture_frame_end(struct context *context, GLenum framebuffer_target)
{
    shim_lock();
    if (running_capture && recording_wants_picture()) {
        picture_of_framebuffer(context, framebuffer_target);
        recording_end_frame(context);
    }
    shim_unlock();
}

void capture_before_exit(struct context *context)
{
    shim_lock();
    /* A window, or the connection to its server, may be gone by now. */
    if (running_capture && context->draw && context->draw->is_pbuffer && context->draw->drawn_since_swap)
        picture_of_surface(context, context->draw);
    shim_unlock();
}

static void say_frame_never_came(void)
{
    /* The glspy command says it itself, once for all processes. */
    if (!settings.captures || settings.report_path || frames_current() == 0)
        return;
    if (settings.capture_after_s > 0)
        message("the program ended before a frame could be captured; choose a shorter GLSPY_AFTER");
    else
        message("frame %" PRIu64 " never came: the program ended after %" PRIu64 " frames; choose an earlier one",
                settings.capture_frames.first, frames_current());
}

void capture_at_exit(void)
{
    hitch_at_exit();
    if (running_capture)
        crash_record_unfinished_call();
    bool is_first = running_capture && output_claim(&captures.output);
    bool is_empty = running_capture && (recording.first_frame > 0 || !is_first) && !recording.frames_ended &&
                    !recording.rendered && !call_in_progress;
    if (is_empty) {
        recording_stop(NULL);
        record_writer_close(recording.writer);
        output_discard(&captures.output);
    } else if (running_capture) {
        if (recording.rendered)
            recording_mark_frame_end(NULL, frames_current());
        stop(NULL);
    }
    if (is_empty || captures.leads_in || !captures.requested_one_started)
        say_frame_never_came();
    captures.requested_one_started = true;
}

void capture_reset_in_child(void)
{
    if (running_capture)
        record_writer_abandon(recording.writer);
    running_capture = 0;
    crash_unwatch();
    hitch_reset_in_child();
    lockstep_reset_in_child();
    captures = (struct captures){0};
}
