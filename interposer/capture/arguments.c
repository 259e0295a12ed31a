/* Finds the data behind a call's pointers. */
#include "common/gl/call_data.h"
#include "common/gl/state/pixel_store.h"
#include "interposer/capture/recording.h"

/* No command has two arguments that need the scratch buffer. */
static void attach_scratch(struct record *record, int index)
{
    record_set_data(record, index, bytes_reserve(&recording.scratch, 0) - recording.scratch.size,
                    recording.scratch.size);
}

/* A negative length means that the text ends at a NUL. */
static void append_text(const char *text, int64_t length)
{
    bytes_append(&recording.scratch, text, length < 0 ? strlen(text) : strnlen(text, length));
    bytes_append(&recording.scratch, "", 1);
}

static void attach_string(struct record *record, int index, const struct gl_param *param)
{
    const char *text = gl_pointer(record->call.args[index]);
    if (param->related < 0) {
        record_set_data(record, index, text, strlen(text) + 1);
        return;
    }
    union gl_value *length = &record->call.args[param->related];
    append_text(text, param->rule == DATA_LABEL && length->i == 0 ? -1 : length->i);
    attach_scratch(record, index);
}

static void attach_strings(struct record *record, int index, const struct gl_param *param)
{
    const char *const *texts = gl_pointer(record->call.args[index]);
    const GLint *lengths = param->related < 0 ? NULL : gl_pointer(record->call.args[param->related]);
    for (int64_t i = 0; i < gl_call_get(&record->call, ROLE_COUNT, 0); i++)
        append_text(texts[i] ?: "", lengths ? lengths[i] : -1);
    attach_scratch(record, index);
}

/* A string that a query wrote into a buffer of `bufSize` bytes. */
static void attach_answer_text(struct record *record, int index)
{
    const struct gl_command *command = gl_call_command(&record->call);
    for (int i = 0; i < index; i++) {
        if (strcmp(command->params[i].name, "bufSize") == 0 && record->call.args[i].i > 0) {
            append_text(gl_pointer(record->call.args[index]), record->call.args[i].i);
            attach_scratch(record, index);
        }
    }
}

static void attach_pixels(struct record *record, int index, size_t size, const struct gl_dispatch *gl)
{
    const void *pixels = gl_pointer(record->call.args[index]);
    struct pixel_store store = pixel_store_get(gl, PIXELS_UNPACK);
    struct pixel_layout layout = pixel_layout_of(&store, &record->call);
    if (size == 0 || pixel_layout_is_tight(&layout)) {
        record_set_data(record, index, pixels, size);
        return;
    }
    pixel_layout_gather(&layout, pixels, bytes_reserve(&recording.scratch, size));
    recording.scratch.size = size;
    attach_scratch(record, index);
}

/* Client-side lists went into the file end to end, just before; see client_arrays.c. */
static void attach_index_lists(struct record *record, int index, bool in_buffer)
{
    const struct gl_call *call = &record->call;
    const void *const *lists = gl_pointer(call->args[index]);
    const GLsizei *counts = gl_pointer(call->args[gl_call_find(call, ROLE_COUNT)]);
    uint64_t packed_offset = 0;
    for (int64_t i = 0; i < gl_call_get(call, ROLE_DRAW_COUNT, 0); i++) {
        uint64_t offset = in_buffer ? (uintptr_t)lists[i] : packed_offset;
        bytes_append(&recording.scratch, &offset, sizeof offset);
        packed_offset += counts[i] * pixel_size(GL_RED, gl_call_get(call, ROLE_TYPE, 0));
    }
    attach_scratch(record, index);
}

static void attach_sized(struct record *record, int index, const struct gl_param *param, struct context *context)
{
    const struct gl_dispatch *gl = context ? &context->gl : NULL;
    bool is_upload = param->rule == DATA_UNPACK || param->rule == DATA_COMPRESSED;
    if (gl && is_upload && pixel_store_buffer(gl, PIXELS_UNPACK))
        return;
    if (gl && param->rule == DATA_INDICES && gl_integer(gl, GL_ELEMENT_ARRAY_BUFFER_BINDING))
        return;
    size_t size = call_data_size(&record->call, index);
    if (size == SIZE_MAX)
        recording_mark(FIDELITY_UNSUPPORTED, gl_call_command(&record->call)->name,
                       "was given data in a format that glspy does not know");
    else if (gl && param->rule == DATA_UNPACK)
        attach_pixels(record, index, size, gl);
    else
        record_set_data(record, index, gl_pointer(record->call.args[index]), size);
}

void arguments_attach(struct record *record, struct context *context)
{
    const struct gl_command *command = gl_call_command(&record->call);
    recording.scratch.size = 0;
    for (int i = 0; i < command->param_count; i++) {
        const struct gl_param *param = &command->params[i];
        if (param->rule <= DATA_OFFSET || param->rule == DATA_PACK || !record->call.args[i].u)
            continue;
        if (param->rule == DATA_STRING || param->rule == DATA_LABEL)
            attach_string(record, i, param);
        else if (param->rule == DATA_STRINGS)
            attach_strings(record, i, param);
        else if (param->rule == DATA_TEXT)
            attach_answer_text(record, i);
        else if (param->rule == DATA_INDEX_LISTS)
            attach_index_lists(record, i, context && bound_buffer(&context->gl, GL_ELEMENT_ARRAY_BUFFER));
        else
            attach_sized(record, i, param, context);
    }
    const char *result = command->result.rule == DATA_STRING ? gl_pointer(record->call.result) : NULL;
    if (result)
        record_set_data(record, RECORD_RESULT, result, strlen(result) + 1);
}
