#include "interposer/capture/recording.h"

#include <stdio.h>
#include <unistd.h>

#include "common/base/process.h"
#include "common/base/version.h"
#include "interposer/capture/crash.h"
#include "interposer/capture/hitch.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/errors.h"
#include "interposer/timing/frames.h"

enum { SMALL_READ_BACK = 4096, READ_BACK_BUDGET = 32 << 20, FRAME_TIMES_BEFORE = 30 };
#define FIRST_SPARE_NAME 0xf0000000u

struct recording recording;
uint32_t running_capture;

void recording_start(struct record_writer *writer, uint64_t last_frame)
{
    static uint32_t serials;
    recording = (struct recording){.writer = writer, .first_frame = frames_current(), .last_frame = last_frame};
    __atomic_store_n(&running_capture, ++serials, __ATOMIC_RELAXED);
    for (struct context *context = contexts; context; context = context->next)
        context->primitives_before_capture = __atomic_load_n(&context->counters.primitives, __ATOMIC_RELAXED);
    for (int id = 0; id < CMD_GL_COUNT; id++)
        if (unsupported_was_called(id))
            recording_mark(FIDELITY_UNSUPPORTED, gl_commands[id].name,
                           "was called before the capture, and what it left behind cannot be captured");
    if (settings.overrides.active || edited_program_count)
        recording_mark(FIDELITY_NOTE, settings.overrides.active ? "overrides" : "edited shaders",
                       "were off for the captured frames; what earlier frames rendered with them remains");
    frames_note_capturing();
    intercept_select_tables();
}

void recording_stop(struct context *context)
{
    if (settings.all_objects)
        mark_unreached_objects();
    __atomic_store_n(&running_capture, 0, __ATOMIC_RELAXED);
    crash_unwatch();
    if (context) {
        intercept_select_tables();
        for (struct context *each = contexts; each; each = each->next)
            if (each->can_be_captured)
                side_context_finish(&each->group->side, &each->gl);
    }
    mappings_finish();
    foreign_textures_finish();
    map_finish(&recording.seen, NULL);
    map_finish(&recording.stacks, NULL);
    map_finish(&recording.modules, NULL);
    pixels_finish(&recording.last_picture);
    bytes_finish(&recording.scratch);
}

void recording_describe_program(uint64_t first_frame)
{
    char *command = process_command(getpid());
    emit_glspyProgram(&(struct emitter){.stream = CHUNK_FACTS}, command, getpid(), GLSPY_VERSION, first_frame);
    free(command);
}

void recording_add_frame_times(struct record_writer *writer, uint64_t around)
{
    for (uint64_t frame = around > FRAME_TIMES_BEFORE ? around - FRAME_TIMES_BEFORE : 0; frame < frames_current();
         frame++) {
        const struct frame_row *row = frames_row(frame);
        struct record record = {.call.id = CMD_glspyFrameTime, .flags = RECORD_SYNTHETIC};
        union gl_value *args = record.call.args;
        args[0].u = frame;
        args[1].i = row->ns[MEASURE_FRAME];
        args[2].i = row->ns[MEASURE_CPU];
        args[3].i = row->open_batches ? -1 : row->ns[MEASURE_GPU];
        args[4].u = row->captured || row->slowed_by;
        record_writer_add(writer, CHUNK_FACTS, &record);
        record.call.id = CMD_glspyFrameSplit;
        args[0].i = row->ns[MEASURE_WAIT];
        args[1].i = row->ns[MEASURE_IDLE];
        args[2].u = row->open_batches ? GPU_NOTE_LATE : row->gpu_note;
        record_writer_add(writer, CHUNK_FACTS, &record);
    }
}

void recording_mark_frame_end(struct context *context, uint64_t frame)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    emit_glspyFrameEnd(&out, frame);
    recording.frames_ended++;
    recording.rendered = false;
    array_for_each(foreign, &recording.foreign_textures)
        foreign->stale = true;
}

void recording_add(enum chunk_type stream, struct record *record)
{
    static SHIM_THREAD_LOCAL uint32_t thread, thread_serial;
    if (thread_serial != running_capture) {
        thread = gettid();
        thread_serial = running_capture;
    }
    record->thread = thread;
    record_writer_add(recording.writer, stream, record);
}

void emitter_write(struct emitter *out, const struct gl_call *call)
{
    struct record record = {.call = *call, .context = out->context, .flags = RECORD_SYNTHETIC};
    arguments_attach(&record, NULL);
    recording_add(out->stream, &record);
}

bool recording_first_sight(const void *key, size_t size)
{
    return !map_put(&recording.seen, hash_bytes(key, size), &recording);
}

GLuint recording_spare_name(void)
{
    return FIRST_SPARE_NAME + ++recording.spare_names;
}

void recording_mark(enum fidelity fidelity, const char *subject, const char *reason)
{
    char *key = text_format("%s: %s", subject, reason);
    if (recording_first_sight(key, strlen(key)))
        emit_glspyMark(&(struct emitter){.stream = CHUNK_FACTS}, fidelity, subject, reason);
    free(key);
}

void recording_mark_cut_pass(bool is_cut)
{
    if (is_cut)
        recording_mark(
            FIDELITY_NOTE, "another thread",
            "was in the middle of a pass where a frame begins or ends, so the frame has only some of its draws");
}

void recording_mark_object(enum fidelity fidelity, const struct object *object, const char *reason)
{
    char subject[64];
    snprintf(subject, sizeof subject, "%s%s %u", object->deleted ? "deleted " : "", gl_object_kind_name(object->kind),
             object->name);
    recording_mark(fidelity, subject, reason);
}

void recording_expect(uint64_t hash, const void *data, size_t size)
{
    if (!recording_first_sight(&hash, sizeof hash))
        return;
    recording.expected_bytes += size + SMALL_READ_BACK / 16;
    emit_glspyExpected(&(struct emitter){.stream = CHUNK_FACTS}, hash, size, data);
}

void recording_expect_last_picture(void)
{
    const struct pixels *last = &recording.last_picture;
    if (last->data)
        recording_expect(hash_bytes(last->data, pixels_size(last)), last->data, pixels_size(last));
}

bool recording_wants_picture(void)
{
    return !hitch_is_recording() || hitch_frame_is_slow();
}

bool recording_wants_read_back(size_t size)
{
    return !hitch_is_recording() && (recording.frames_ended == 0 || size <= SMALL_READ_BACK) &&
           recording.expected_bytes + size < READ_BACK_BUDGET;
}

void own_work_begin(struct context *context)
{
    hitch_own_time_begin();
    egl_work_begin();
    mute_debug_output(context);
}

void own_work_end(struct context *context)
{
    unmute_debug_output(context);
    egl_work_end();
    hitch_own_time_end();
}
