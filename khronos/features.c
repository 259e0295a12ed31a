#include "khronos/features.h"

#include <stdlib.h>
#include <string.h>

/* ES says "OpenGL ES 3.2 Mesa", or "OpenGL ES-CM 1.1" with its profile. Desktop GL starts with the number. */
struct gl_version gl_version_parse(const char *text)
{
    static const char prefix[] = "OpenGL ES";
    if (!text)
        return (struct gl_version){0};
    bool is_es = strncmp(text, prefix, strlen(prefix)) == 0;
    char *end;
    long major = strtol(is_es ? text + strcspn(text, "0123456789") : text, &end, 10);
    if (major < 1 || major > 9 || end[0] != '.' || end[1] < '0' || end[1] > '9')
        return (struct gl_version){0};
    return (struct gl_version){is_es ? GL_API_ES : GL_API_DESKTOP, (int)major * 10 + end[1] - '0'};
}

bool gl_has_any_extension(const bool extensions[EXT_ID_COUNT], const uint16_t *ids)
{
    while (*ids != EXT_ID_COUNT && !extensions[*ids])
        ids++;
    return *ids != EXT_ID_COUNT;
}

struct gl_features gl_features_of(struct gl_version version, const bool extensions[EXT_ID_COUNT])
{
#define X(name, es, desktop, ...)                                                                                 \
    .name = gl_version_reaches(version, GL_API_ES, es) || gl_version_reaches(version, GL_API_DESKTOP, desktop) || \
            gl_has_any_extension(extensions, (const uint16_t[]){__VA_ARGS__ __VA_OPT__(, ) EXT_ID_COUNT}),
    return (struct gl_features){.fixed_function = version.api == GL_API_DESKTOP || gl_version_is_es1(version),
                                .immediate_mode = version.api == GL_API_DESKTOP,
                                GL_FEATURES(X)};
#undef X
}
