#include "khronos/enums.h"

#include <stdlib.h>

enum { FIRST_UNIQUE_VALUE = GL_NEVER };

static int compare_name(const void *a, const void *b)
{
    const struct gl_enum_name *x = a, *y = b;
    if (x->group != y->group)
        return x->group - y->group;
    return (x->value > y->value) - (x->value < y->value);
}

const char *gl_enum_name_in(enum gl_group group, GLenum value)
{
    const struct gl_enum_name key = {.group = group, .value = value};
    const struct gl_enum_name *found = bsearch(&key, gl_enum_names, gl_enum_name_count, sizeof key, compare_name);
    return found ? found->name : NULL;
}

const char *gl_enum_name(enum gl_group group, GLenum value)
{
    const char *name = group == GROUP_NONE ? NULL : gl_enum_name_in(group, value);
    if (name)
        return name;
    if (value < FIRST_UNIQUE_VALUE)
        return value == 0 ? "GL_NONE" : NULL;
    return gl_enum_name_in(GROUP_NONE, value);
}

static int compare_origin(const void *value, const void *origin)
{
    GLenum x = *(const GLenum *)value, y = ((const struct gl_enum_origin *)origin)->value;
    return (x > y) - (x < y);
}

const struct gl_providers *gl_enum_providers(GLenum value)
{
    const struct gl_enum_origin *found =
        bsearch(&value, gl_enum_origins, gl_enum_origin_count, sizeof *found, compare_origin);
    return found ? &found->providers : NULL;
}
