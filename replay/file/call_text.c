#include "replay/file/call_text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/gl/call_data.h"
#include "khronos/enums.h"

enum { MOST_ELEMENTS = 16, MOST_CHARACTERS = 60 };

const char *short_text_format(struct short_text *room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(room->text, sizeof room->text, format, arguments);
    va_end(arguments);
    return room->text;
}

static void bitfield_text(struct bytes *out, enum gl_group group, GLbitfield bits)
{
    const char *whole = group != GROUP_NONE && bits ? gl_enum_name_in(group, bits) : NULL;
    if (whole || !bits) {
        bytes_printf(out, "%s", whole ?: "0");
        return;
    }
    const char *separator = "";
    for (int shift = 31; shift >= 0 && group != GROUP_NONE; shift--) {
        const char *name = bits >> shift & 1 ? gl_enum_name_in(group, 1u << shift) : NULL;
        if (name) {
            bytes_printf(out, "%s%s", separator, name);
            bits &= ~(1u << shift);
            separator = " | ";
        }
    }
    if (bits)
        bytes_printf(out, "%s0x%X", separator, bits);
}

/* A few enums are passed in parameters of type GLint or GLfloat. */
static bool is_enum_passed_as_number(const struct record *record, const struct gl_param *param)
{
    if (param->role == ROLE_INTERNAL_FORMAT)
        return true;
    if (strncmp(param->name, "param", strlen("param")) != 0)
        return false;
    GLenum pname = gl_call_get(&record->call, ROLE_PNAME, 0);
    return (pname >= GL_TEXTURE_MAG_FILTER && pname <= GL_TEXTURE_WRAP_T) || pname == GL_TEXTURE_WRAP_R ||
           (pname >= GL_TEXTURE_SWIZZLE_R && pname <= GL_TEXTURE_SWIZZLE_A) || pname == GL_TEXTURE_COMPARE_MODE ||
           pname == GL_TEXTURE_COMPARE_FUNC || pname == GL_DEPTH_STENCIL_TEXTURE_MODE ||
           pname == GL_TEXTURE_SRGB_DECODE_EXT || pname == GL_TEXTURE_REDUCTION_MODE_EXT;
}

static void value_text(struct bytes *out, const struct record *record, const struct gl_param *param,
                       union gl_value value)
{
    if (is_enum_passed_as_number(record, param) &&
        (param->type != TYPE_FLOAT || (value.f >= 0 && value.f <= UINT16_MAX))) {
        bytes_printf(out, "%s", enum_text(GROUP_NONE, param->type == TYPE_FLOAT ? (GLenum)value.f : (GLenum)value.u));
        return;
    }
    switch (param->type) {
    case TYPE_ENUM:
        bytes_printf(out, "%s", enum_text(param->group, value.u));
        break;
    case TYPE_BITFIELD:
        bitfield_text(out, param->group, value.u);
        break;
    case TYPE_BOOLEAN:
        bytes_printf(out, value.u ? "GL_TRUE" : "GL_FALSE");
        break;
    case TYPE_INT:
    case TYPE_INT64:
        bytes_printf(out, "%" PRId64, value.i);
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        bytes_printf(out, "%.7g", param->type == TYPE_FLOAT ? value.f : value.d);
        break;
    case TYPE_SYNC:
    case TYPE_HANDLE:
        bytes_printf(out, "0x%" PRIx64, value.u);
        break;
    default:
        bytes_printf(out, "%" PRIu64, value.u);
    }
}

void string_text(struct bytes *out, const char *text, size_t size)
{
    size_t shown = size > MOST_CHARACTERS ? MOST_CHARACTERS : size;
    while (shown < size && ((unsigned char)text[shown] & 0xc0) == 0x80)
        shown++;
    bytes_printf(out, "\"");
    for (size_t i = 0; i < shown; i++) {
        unsigned char c = text[i];
        if (c == '\0')
            bytes_printf(out, "\" \"");
        else if (c == '\n' || c == '"' || c == '\\')
            bytes_printf(out, "\\%c", c == '\n' ? 'n' : c);
        else
            bytes_printf(out, c < ' ' || c == 0x7f ? "\\x%02x" : "%c", c);
    }
    bytes_printf(out, shown < size ? "\"..." : "\"");
}

static void array_text(struct bytes *out, const struct record *record, const struct gl_param *param,
                       const uint8_t *data, size_t size)
{
    size_t element = call_element_size(param), count = size / element;
    bytes_printf(out, "{");
    for (size_t i = 0; i < count && i < MOST_ELEMENTS; i++) {
        union gl_value value = {0};
        memcpy(&value, data + i * element, element);
        if (param->type == TYPE_INT)
            value.i = (GLint)value.i;
        bytes_printf(out, i ? ", " : "");
        value_text(out, record, param, value);
    }
    bytes_printf(out, count > MOST_ELEMENTS ? ", ...}" : "}");
}

static void slot_text(struct bytes *out, const struct record *record, int slot, const struct gl_param *param,
                      union gl_value value)
{
    const void *data = gl_pointer(value);
    size_t size = record_has_data(record, slot) ? record->sizes[slot] : 0;
    bool is_offset = param->rule == DATA_OFFSET || param->rule == DATA_INDICES;
    if (param->rule == DATA_VALUE)
        value_text(out, record, param, value);
    else if (!record_has_data(record, slot))
        bytes_printf(out, value.u > UINT32_MAX ? "0x%" PRIx64 : value.u || is_offset ? "%" PRIu64 : "NULL", value.u);
    else if (data && param_is_text(param))
        string_text(out, data, size ? size - 1 : 0);
    else if (data && (param->type != TYPE_VOID || param->rule == DATA_INDEX_LISTS))
        array_text(out, record, param, data, size);
    else
        bytes_printf(out, "<%zu bytes>", size);
}

void call_text(struct bytes *out, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    bytes_printf(out, "%s(", command->name);
    for (int i = 0; i < command->param_count; i++) {
        bytes_printf(out, "%s%s = ", i ? ", " : "", command->params[i].name);
        slot_text(out, record, i, &command->params[i], record->call.args[i]);
    }
    bytes_printf(out, ")");
    if (wire_code(&command->result) != 'v') {
        bytes_printf(out, " = ");
        slot_text(out, record, RECORD_RESULT, &command->result, record->call.result);
    }
}
