#include "interposer/capture/recording.h"

#include <stdio.h>
#include <unistd.h>

#include "interposer/egl/egl_hooks.h"
#include "interposer/errors.h"

enum { SMALL_READ_BACK = 4096, READ_BACK_BUDGET = 32 << 20 };
#define FIRST_SPARE_NAME 0xf0000000u

struct recording recording;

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

bool recording_wants_read_back(size_t size)
{
    return (recording.frames_ended == 0 || size <= SMALL_READ_BACK) &&
           recording.expected_bytes + size < READ_BACK_BUDGET;
}

void own_work_begin(struct context *context)
{
    egl_work_begin();
    hush(context);
}

void own_work_end(struct context *context)
{
    unhush(context);
    egl_work_end();
}
