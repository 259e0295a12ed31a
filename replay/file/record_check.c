#include "replay/file/record_check.h"

#include <inttypes.h>

#include "common/format/limits.h"
#include "common/gl/call_data.h"
#include "common/gl/image/shape.h"

static size_t count_strings(const struct record *record, int index)
{
    const char *data = record_has_data(record, index) ? gl_pointer(record->call.args[index]) : NULL;
    size_t count = 0;
    for (size_t i = 0; data && i < record->sizes[index]; i++)
        count += data[i] == '\0';
    return count;
}

static bool argument_is_whole(const struct record *record, int index, const struct gl_param *param)
{
    const struct gl_call *call = &record->call;
    bool has_data = record_has_data(record, index), is_null = !has_data && !call->args[index].u;
    switch (param->rule) {
    case DATA_STRING:
    case DATA_LABEL:
        return has_data || is_null;
    case DATA_STRINGS:
        return (int64_t)count_strings(record, index) == gl_call_get(call, ROLE_COUNT, 0);
    case DATA_PACK:
        return !has_data;
    case DATA_UNPACK:
    case DATA_COMPRESSED:
    case DATA_INDICES:
        return !has_data || record->sizes[index] >= call_data_size(call, index);
    default:
        if (has_data)
            return record->sizes[index] >= call_data_size(call, index);
        /* Only raw data may be left out. */
        return is_null &&
               (call_data_size(call, index) == 0 || (param->type == TYPE_VOID && param->rule != DATA_INDEX_LISTS));
    }
}

bool record_data_is_whole(const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    for (int i = 0; i < command->param_count; i++)
        if (command->params[i].rule > DATA_OFFSET && !argument_is_whole(record, i, &command->params[i]))
            return false;
    return true;
}

static bool within(const struct capture_file *capture, const struct record *record, double amount, uint64_t limit,
                   const char *what, struct error *error)
{
    return amount <= (double)limit ||
           fail(error, "%s holds a %s of %.0f %s, and the limit is %" PRIu64 "; see docs/format.md",
                capture->records.chunks.path, gl_call_command(&record->call)->name, amount, what, limit);
}

static double vertex_count(const struct gl_call *call)
{
    int index = gl_call_find(call, ROLE_COUNT);
    if (index < 0 || gl_call_command(call)->params[index].rule == DATA_VALUE)
        return (double)gl_call_get(call, ROLE_COUNT, gl_call_get(call, ROLE_DRAW_COUNT, 0)) *
               (double)gl_call_get(call, ROLE_INSTANCES, 1);
    double sum = 0;
    for (int64_t i = 0; i < gl_call_get(call, ROLE_DRAW_COUNT, 0); i++)
        sum += ((const GLsizei *)gl_pointer(call->args[index]))[i];
    return sum;
}

static bool takes_room_for_pixels(const struct gl_command *command)
{
    enum gl_command_id id = command->canonical;
    return shape_is_changed_by(id) || id == CMD_glReadPixels || id == CMD_glReadnPixels || id == CMD_glspyResize ||
           id == CMD_glspyImageData;
}

bool record_check_limits(const struct capture_file *capture, const struct record *record, struct error *error)
{
    const struct gl_call *call = &record->call;
    const struct gl_command *command = gl_call_command(call);
    if (command->flags & COMMAND_STATE)
        return true;
    if (command->flags & COMMAND_DRAW)
        return within(capture, record, vertex_count(call), LIMIT_VERTICES, "vertices", error);
    if (command->canonical == CMD_glDispatchCompute)
        return within(capture, record, (double)call->args[0].u * (double)call->args[1].u * (double)call->args[2].u,
                      LIMIT_WORK_GROUPS, "work groups", error);
    if (command->canonical == CMD_glBufferData || call->id == CMD_glBufferStorageEXT)
        return within(capture, record, (double)call->args[1].i, LIMIT_BUFFER_BYTES, "bytes", error);
    if (!takes_room_for_pixels(command))
        return true;
    double width = (double)gl_call_get(call, ROLE_WIDTH, 1), height = (double)gl_call_get(call, ROLE_HEIGHT, 1);
    return within(capture, record, width > height ? width : height, LIMIT_SIDE, "pixels a side", error) &&
           within(capture, record, width * height * (double)gl_call_get(call, ROLE_DEPTH, 1), LIMIT_TEXELS, "pixels",
                  error);
}

bool record_texels(const struct record *record, struct pixels *pixels)
{
    const union gl_value *args = record->call.args;
    GLenum aspect = args[4].u, type = args[7].u;
    GLenum color = type == GL_INT || type == GL_UNSIGNED_INT ? GL_RGBA_INTEGER : GL_RGBA;
    GLenum format = aspect == GL_DEPTH ? GL_DEPTH_COMPONENT : aspect == GL_STENCIL ? GL_STENCIL_INDEX : color;
    *pixels = (struct pixels){args[5].i, args[6].i, format, type, gl_pointer(args[9])};
    return record_has_data(record, 9) && (unsigned)pixels->width <= UINT16_MAX &&
           (unsigned)pixels->height <= UINT16_MAX && pixel_size(format, type) &&
           pixels_size(pixels) == record->sizes[9];
}

bool record_malformed(const struct capture_file *capture, const struct record *record, struct error *error)
{
    return fail(error, "%s is damaged: it holds a %s that makes no sense; capture again", capture->records.chunks.path,
                gl_call_command(&record->call)->name);
}
