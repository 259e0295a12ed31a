/* A call as a person reads it, with enums and bit masks by name. */
#pragma once

#include "common/base/bytes.h"
#include "common/format/record.h"
#include "khronos/enums.h"

/* Appends, for example, `glClear(mask = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)`. Long data is shortened,
 * and control characters in strings are escaped. */
void call_text(struct bytes *out, const struct record *record);

/* Formats a name or a phrase, which is cut if it is too long. It lasts until the end of the block that made it, so it
 * suits an argument of printf. The macros here and in naming.h that give a text work in the same way. */
#define SHORT_TEXT(...) short_text_format(&(struct short_text){0}, __VA_ARGS__)
struct short_text {
    char text[400];
};
const char *short_text_format(struct short_text *room, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The enum's name, or its number in hexadecimal. */
#define enum_text(group, value) (gl_enum_name(group, value) ?: SHORT_TEXT("0x%04X", (GLenum)(value)))
#define json_add_enum(object, key, group, value) json_add_text(object, key, enum_text(group, value))

/* In quotes, shortened, and with control characters escaped. */
void string_text(struct bytes *out, const char *text, size_t size);
