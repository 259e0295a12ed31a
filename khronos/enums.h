/* Names and origins of GL's enum values. */
#pragma once

#include "khronos/commands.h"

struct gl_enum_name {
    uint16_t group; /* GROUP_NONE lists every value */
    GLenum value;
    const char *name;
};

struct gl_enum_origin {
    GLenum value;
    struct gl_providers providers;
};

/* Sorted by group, then value. */
extern const struct gl_enum_name gl_enum_names[];
extern const size_t gl_enum_name_count;
extern const struct gl_enum_origin gl_enum_origins[];
extern const size_t gl_enum_origin_count;

/* Returns NULL for an unknown value, and for a small value outside the group, since those have many names. */
const char *gl_enum_name(enum gl_group group, GLenum value);

/* Returns NULL unless the group has the value. */
const char *gl_enum_name_in(enum gl_group group, GLenum value);

/* Returns NULL for an unknown value. */
const struct gl_providers *gl_enum_providers(GLenum value);
