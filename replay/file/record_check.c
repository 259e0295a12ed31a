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
