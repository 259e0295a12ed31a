/* Starts and ends captures. */
#include "interposer/capture/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/process.h"
#include "common/base/version.h"
#include "interposer/capture/recording.h"
#include "interposer/control/server.h"
#include "interposer/egl/surfaces.h"
#include "interposer/lifetime.h"
#include "interposer/output.h"
#include "interposer/timing/frames.h"

uint32_t running_capture;

static struct captures {
    bool requested_one_started, started_by_program;
    struct output output;
} captures;

static void complain(struct output *output, int cause)
{
    message("cannot write the capture %s: %s; choose another place with %s", output->path, strerror(cause),
            settings.report_path ? "-o" : "GLSPY_OUT");
    char *failure = text_format("cannot write the capture: %s; choose another place with -o", strerror(cause));
    server_capture_ended(failure);
    free(failure);
    report_event(REPORT_FAILED, output->path);
    output_discard(output);
}

/* Waits for the last chunks: the program may call exec or _exit next, and the file must be whole by then. */
static bool close_file(void)
{
    struct output *output = &captures.output;
    int cause = record_writer_close(recording.writer);
    if (cause) {
        complain(output, cause);
        return false;
    }
    output_claim(output);
    if (!settings.quiet && recording.frames_ended > 1)
        message("captured frames %" PRIu64 "-%" PRIu64 " in %s", recording.first_frame,
                recording.first_frame + recording.frames_ended - 1, output->path);
    else if (!settings.quiet)
        message("captured frame %" PRIu64 " in %s", recording.first_frame, output->path);
    report_event(REPORT_SAVED, output->path);
    output_keep(output);
    server_capture_ended(NULL);
    return true;
}

static void describe_program(void)
{
    struct emitter facts = {.stream = CHUNK_FACTS};
    char *command = process_command(getpid());
    emit_glspyProgram(&facts, command, getpid(), GLSPY_VERSION, recording.first_frame);
    free(command);
    for (int id = 0; id < CMD_GL_COUNT; id++)
        if (unsupported_was_called(id))
            recording_mark(FIDELITY_UNSUPPORTED, gl_commands[id].name,
                           "was called before the capture, and what it left behind cannot be captured");
    if (settings.overrides.active)
        recording_mark(FIDELITY_NOTE, "overrides",
                       "were off for the captured frames; what earlier frames rendered with them remains");
}

static bool start(const char *path, const char *variable, uint64_t last_frame)
{
    static uint32_t serials;
    char *own_name = text_format("%s-%" PRIu64 ".glspy", program_invocation_short_name, frames_current());
    char *full_path = path_absolute(path ?: own_name);
    /* A process that only looks at the driver also begins frame 0, and must leave the path to the one that draws. */
    int fd = output_open(&captures.output, full_path, variable, frames_current() == 0);
    struct record_writer *writer = fd < 0 ? NULL : record_writer_create(fd);
    int cause = errno;
    free(full_path);
    free(own_name);
    if (!writer) {
        complain(&captures.output, cause);
        return false;
    }
    recording = (struct recording){.writer = writer, .first_frame = frames_current(), .last_frame = last_frame};
    captures.started_by_program = false;
    __atomic_store_n(&running_capture, ++serials, __ATOMIC_RELAXED);
    for (struct context *context = contexts; context; context = context->next)
        context->primitives_before_capture = __atomic_load_n(&context->counters.primitives, __ATOMIC_RELAXED);
    describe_program();
    frames_note_capturing();
    intercept_select_tables();
    return true;
}

/* With `context` NULL the process is ending, and the driver is left alone. */
static void stop_recording(struct context *context)
{
    __atomic_store_n(&running_capture, 0, __ATOMIC_RELAXED);
    if (context) {
        intercept_select_tables();
        for (struct context *each = contexts; each; each = each->next)
            if (each->is_es)
                side_context_finish(&each->group->side, &each->gl);
    }
    mappings_finish();
    foreign_textures_finish();
    map_finish(&recording.seen, NULL);
    pixels_finish(&recording.last_picture);
    bytes_finish(&recording.scratch);
}

static bool stop(struct context *context)
{
    const struct pixels *last = &recording.last_picture;
    if (last->data)
        recording_expect(hash_bytes(last->data, pixels_size(last)), last->data, pixels_size(last));
    stop_recording(context);
    return close_file();
}

static void mark_frame_end(struct context *context)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    emit_glspyFrameEnd(&out, frames_current());
    recording.frames_ended++;
    recording.rendered = false;
    array_for_each(foreign, &recording.foreign_textures)
        foreign->stale = true;
}

void recording_end_frame(struct context *context)
{
    mark_frame_end(context);
    output_claim(&captures.output);
    if (frames_current() >= recording.last_frame || record_writer_flush(recording.writer) != 0)
        stop(context);
}

void capture_start_if_due(void)
{
    if (!settings.captures || captures.requested_one_started || running_capture ||
        frames_current() < settings.capture_frames.first ||
        (double)frames_run_ns() < settings.capture_after_s * NS_PER_SECOND)
        return;
    captures.requested_one_started = true;
    if (!start(settings.capture_path, "GLSPY_OUT", settings.capture_frames.last) && settings.quit_after_capture)
        lifetime_quit();
}

bool capture_start_frames(const char *path, uint64_t frames)
{
    return start(path, NULL, frames_current() + frames - 1);
}

void capture_start_numbered(void)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, frames_current());
    char *path = settings.capture_path ? path_with_infix(settings.capture_path, number) : NULL;
    start(path, "GLSPY_TRIGGER", frames_current());
    captures.requested_one_started |= !settings.captures;
    free(path);
}

bool capture_is_done(void)
{
    return captures.requested_one_started && !running_capture;
}

bool capture_start_now(const char *path)
{
    shim_lock();
    bool started = !running_capture && start(path, NULL, UINT64_MAX);
    captures.started_by_program |= started;
    shim_unlock();
    return started;
}

bool capture_end_now(struct context *context)
{
    shim_lock();
    bool ours = running_capture && captures.started_by_program;
    if (ours && recording.rendered && context->is_es) {
        picture_of_framebuffer(context, GL_DRAW_FRAMEBUFFER);
        mark_frame_end(context);
    }
    bool saved = ours && stop(context);
    shim_unlock();
    return saved;
}

void capture_frame_end(struct context *context, GLenum framebuffer_target)
{
    shim_lock();
    if (running_capture) {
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
    bool is_first = running_capture && output_claim(&captures.output);
    bool is_empty =
        running_capture && (recording.first_frame > 0 || !is_first) && !recording.frames_ended && !recording.rendered;
    if (is_empty) {
        stop_recording(NULL);
        record_writer_close(recording.writer);
        output_discard(&captures.output);
    } else if (running_capture) {
        if (recording.rendered)
            mark_frame_end(NULL);
        stop(NULL);
    }
    if (is_empty || !captures.requested_one_started)
        say_frame_never_came();
    captures.requested_one_started = true;
}

void capture_reset_in_child(void)
{
    if (running_capture)
        record_writer_abandon(recording.writer);
    running_capture = 0;
    captures = (struct captures){0};
}
