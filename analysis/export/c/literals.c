#include "analysis/export/c/exporter.h"

#include <inttypes.h>
#include <math.h>

#include "common/gl/call_data.h"
#include "khronos/enums.h"

enum { MOST_ELEMENTS = 16, LONGEST_PIECE = 2000 };

const char *literal_enum(struct source *source, enum gl_group group, GLenum value, char room[16])
{
    const char *name = gl_enum_name(group, value);
    const struct gl_providers *providers = gl_enum_providers(value);
    if (name && !(providers && providers->version))
        source_need_enum(source, name, value);
    snprintf(room, 16, "0x%04X", value);
    return name ?: room;
}

static void literal_bits(struct source *source, struct bytes *out, enum gl_group group, GLbitfield bits)
{
    const char *separator = "";
    bool is_all = bits == UINT32_MAX;
    for (int shift = 31; shift >= 0 && group != GROUP_NONE && !is_all; shift--) {
        const char *name = bits >> shift & 1 ? gl_enum_name_in(group, 1u << shift) : NULL;
        if (!name)
            continue;
        source_need_enum(source, name, 1u << shift);
        bytes_printf(out, "%s%s", separator, name);
        bits &= ~(1u << shift);
        separator = " | ";
    }
    if (bits || !separator[0])
        bytes_printf(out, "%s%#x", separator, bits);
}

/* With the fewest digits that give the same bits back. */
static void literal_float(struct bytes *out, float value)
{
    char text[32];
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (!isfinite(value)) {
        bytes_printf(out, "float_from_bits(0x%08x)", bits);
        return;
    }
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    bytes_printf(out, "%s%sf", text, strpbrk(text, ".e") ? "" : ".0");
}

/* Formats, filters and the like travel as plain numbers. */
static bool may_be_enum(const struct record *record, const struct gl_param *param, int64_t value)
{
    GLenum pname = gl_call_get(&record->call, ROLE_PNAME, 0);
    bool is_mode = (pname >= GL_TEXTURE_MAG_FILTER && pname <= GL_TEXTURE_WRAP_T) || pname == GL_TEXTURE_WRAP_R ||
                   (pname >= GL_TEXTURE_SWIZZLE_R && pname <= GL_TEXTURE_SWIZZLE_A) ||
                   pname == GL_TEXTURE_COMPARE_MODE || pname == GL_TEXTURE_COMPARE_FUNC;
    return value >= GL_NEVER && value <= UINT16_MAX &&
           (param->role == ROLE_INTERNAL_FORMAT || (is_mode && strncmp(param->name, "param", strlen("param")) == 0));
}

void literal_value(struct source *source, struct bytes *out, const struct record *record, const struct gl_param *param,
                   union gl_value value)
{
    if (param->type == TYPE_ENUM || (param->type == TYPE_INT && may_be_enum(record, param, value.i)))
        bytes_printf(out, "%s", ENUM_TEXT(source, param->type == TYPE_ENUM ? param->group : GROUP_NONE, value.u));
    else if (param->type == TYPE_BITFIELD)
        literal_bits(source, out, param->group, value.u);
    else if (param->type == TYPE_BOOLEAN)
        bytes_printf(out, value.u ? "GL_TRUE" : "GL_FALSE");
    else if (param->type == TYPE_FLOAT)
        literal_float(out, value.f);
    else if (param->type == TYPE_DOUBLE)
        bytes_printf(out, "%.17g", value.d);
    else if (param->type == TYPE_INT || param->type == TYPE_INT64)
        bytes_printf(out, "%" PRId64, value.i);
    else
        bytes_printf(out, value.u > INT32_MAX ? "0x%" PRIx64 "u" : "%" PRIu64, value.u);
}

static const char *element_type(enum gl_type type)
{
    switch (type) {
    case TYPE_ENUM:
        return "GLenum";
    case TYPE_INT:
        return "GLint";
    case TYPE_UINT:
        return "GLuint";
    case TYPE_FLOAT:
        return "GLfloat";
    default:
        return NULL;
    }
}

void literal_data(struct source *source, struct bytes *out, const struct record *record, int index)
{
    const struct gl_param *param = &gl_call_command(&record->call)->params[index];
    const char *data = gl_pointer(record->call.args[index]), *type = element_type(param->type);
    size_t size = record->sizes[index], count = size / sizeof(GLint);
    if (!type || count == 0 || count > MOST_ELEMENTS) {
        bytes_printf(out, "DATA(%" PRIu64 ")", source_data(source, data, size));
        return;
    }
    bytes_printf(out, "(const %s[]){", type);
    for (size_t i = 0; i < count; i++) {
        union gl_value value = {0};
        memcpy(&value, data + i * sizeof(GLint), sizeof(GLint));
        if (param->type == TYPE_INT)
            value.i = (GLint)value.i;
        bytes_printf(out, i ? ", " : "");
        literal_value(source, out, record, param, value);
    }
    bytes_printf(out, "}");
}

void literal_string(struct bytes *out, const char *text, bool split_lines)
{
    static const char next_piece[] = "\"\n        \"";
    bytes_printf(out, "\"");
    for (size_t i = 0, piece = 0; text[i]; i++) {
        unsigned char c = text[i];
        /* Two question marks could start a trigraph. */
        if (c == '"' || c == '\\' || (c == '?' && i > 0 && text[i - 1] == '?'))
            bytes_printf(out, "\\%c", c);
        else if (c == '\n' || c == '\t')
            bytes_printf(out, c == '\n' ? "\\n" : "\\t");
        else if (c < ' ' || c > '~')
            bytes_printf(out, "\\%03o", c);
        else
            bytes_append(out, &c, 1);
        if (split_lines && text[i + 1] && (c == '\n' || ++piece == LONGEST_PIECE)) {
            bytes_append(out, next_piece, strlen(next_piece));
            piece = 0;
        }
    }
    bytes_printf(out, "\"");
}
