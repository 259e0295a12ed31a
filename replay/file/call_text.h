/* A call as a person reads it, with enums and bit masks by name. */
#pragma once

#include "common/base/bytes.h"
#include "common/format/record.h"

/* Appends, for example, `glClear(mask = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)`. Long data is shortened,
 * and control characters in strings are escaped. */
void call_text(struct bytes *out, const struct record *record);

/* The name, or the number in hexadecimal. */
void enum_text(struct bytes *out, enum gl_group group, GLenum value);

/* In quotes, shortened, and with control characters escaped. */
void string_text(struct bytes *out, const char *text, size_t size);
