/* A capture has the times of its frames, but only the order of its calls. */
#include "analysis/export/profile/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/questions.h"
#include "common/base/clock.h"
#include "replay/model/outline/parts.h"
#include "common/base/process.h"

#define UNTIMED_CALL_NS 1000

static const struct frame_time *time_of(const struct capture_file *capture, uint64_t frame)
{
    size_t count = array_count_up_to(&capture->frame_times, frame, frame);
    return count && capture->frame_times.items[count - 1].frame == frame ? &capture->frame_times.items[count - 1]
                                                                         : NULL;
}

static bool add_calls(struct bytes *out, struct call_reader *reader, uint64_t first, uint64_t count, int64_t start_ns,
                      int64_t step_ns, struct error *error)
{
    struct track track = track_of(reader->outline->capture->pid, 0, TRACK_GL_CALLS);
    for (uint64_t i = 0; i < count; i++, start_ns += step_ns) {
        if (!call_reader_read(reader, first + i, error))
            return false;
        AUTO_FREE struct bytes arguments = {0};
        bytes_printf(&arguments, "\"call\":%" PRIu64 ",", first + i);
        trace_put_text(&arguments, "text", bytes_text(&reader->text));
        trace_add_slice(out, track, "gl", gl_call_command(&reader->record.call)->name, start_ns, start_ns + step_ns,
                        bytes_text(&arguments));
    }
    return true;
}

static bool add_frames(struct bytes *out, const struct outline *outline, struct error *error)
{
    const struct capture_file *capture = outline->capture;
    AUTO(call_reader_finish) struct call_reader reader = {.outline = outline};
    struct track frames = track_of(capture->pid, 0, TRACK_FRAMES);
    int64_t start_ns = 0;
    uint64_t first_call = 0;
    bool done = true;
    AUTO_FREE char *program = command_program_name(capture->command);
    trace_name_process(out, capture->pid, program);
    trace_name_track(out, frames, "Frames");
    trace_name_track(out, track_of(capture->pid, 0, TRACK_GL_CALLS), "GL calls (in order, not timed)");
    for (size_t i = 0; done && i < capture->index.frames.count; i++) {
        const struct frame_entry *frame = &capture->index.frames.items[i];
        const struct frame_time *time = time_of(capture, frame->number);
        bool is_timed = time && time->ns[MEASURE_FRAME] > (int64_t)frame->calls;
        int64_t length_ns = is_timed ? time->ns[MEASURE_FRAME] : (int64_t)(frame->calls + 1) * UNTIMED_CALL_NS;
        char name[48];
        snprintf(name, sizeof name, is_timed ? "frame %" PRIu64 : "frame %" PRIu64 " (not timed)", frame->number);
        trace_add_slice(out, frames, "frame", name, start_ns, start_ns + length_ns, NULL);
        if (time && time->ns[MEASURE_GPU] >= 0)
            trace_add_counter(out, capture->pid,
                              time->gpu_note == GPU_NOTE_UPPER_BOUND ? "GPU time, at most" : "GPU time", start_ns,
                              ns_to_ms(time->ns[MEASURE_GPU]));
        done = add_calls(out, &reader, first_call, frame->calls, start_ns, length_ns / (int64_t)MAX(1, frame->calls),
                         error);
        first_call += frame->calls;
        start_ns += length_ns;
    }
    return done;
}

cJSON *export_capture_trace(const char *file, const char *path, struct error *error)
{
    AUTO(question_input_close) struct question_input input = {.paths = {file}};
    struct inspector *inspector = question_input_capture(&input, error);
    const struct outline *outline = inspector ? outline_get(inspector, error) : NULL;
    AUTO_FREE struct bytes out = {0};
    trace_begin(&out);
    if (!outline || !add_frames(&out, outline, error))
        return NULL;
    trace_end(&out);
    if (!output_file_write(path, NULL, out.data, out.size, 0, error))
        return NULL;
    cJSON *answer = capture_answer(inspector->capture);
    json_add_line(answer, "warnings",
                  "a capture has only the order of its calls, so they are spread evenly over frames that "
                  "capturing slowed; `glspy profile --gl-calls` times them");
    return answer;
}
