#include "khronos/dispatch.h"

#include <stdlib.h>
#include <string.h>

/* Returns EXT_ID_COUNT for an unknown name. */
static enum gl_extension_id gl_extension_find(const char *name, size_t length)
{
    size_t low = 0, high = EXT_ID_COUNT;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strncmp(name, gl_extension_names[middle], length);
        if (order == 0 && gl_extension_names[middle][length] == '\0')
            return middle;
        if (order <= 0)
            high = middle;
        else
            low = middle + 1;
    }
    return EXT_ID_COUNT;
}

void gl_dispatch_set_extensions(struct gl_dispatch *gl, const char *list)
{
    for (const char *at = list ? list : ""; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        enum gl_extension_id id = gl_extension_find(at, length);
        if (id != EXT_ID_COUNT)
            gl->extensions[id] = true;
        at += length;
    }
}

bool extension_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool gl_provides(const struct gl_dispatch *gl, const struct gl_providers *providers)
{
    if (providers->version && gl->version >= providers->version)
        return true;
    for (const uint16_t *id = providers->extensions; *id != EXT_ID_COUNT; id++)
        if (gl->extensions[*id])
            return true;
    return false;
}

/* "OpenGL ES 3.2 Mesa" gives 32. ES 1.x ("OpenGL ES-CM 1.1") and desktop GL give 0. */
static int es_version(const char *text)
{
    static const char prefix[] = "OpenGL ES ";
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return 0;
    char *end;
    long major = strtol(text + strlen(prefix), &end, 10);
    return *end == '.' ? (int)(major * 10 + strtol(end + 1, NULL, 10)) : 0;
}

bool gl_dispatch_load(struct gl_dispatch *gl, gl_function (*lookup)(enum gl_command_id id))
{
    memset(gl, 0, sizeof *gl);
    gl->functions[CMD_glGetString] = lookup(CMD_glGetString);
    if (!gl->GetString)
        return false;
    gl->version = es_version((const char *)gl->GetString(GL_VERSION));
    if (gl->version < 20)
        return false;
    gl_dispatch_set_extensions(gl, (const char *)gl->GetString(GL_EXTENSIONS));

    for (int id = 0; id < CMD_GL_COUNT; id++)
        if (gl_provides(gl, &gl_commands[id].providers))
            gl->functions[id] = lookup(id);
    for (int id = 0; id < CMD_GL_COUNT; id++)
        if (!gl->functions[gl_commands[id].canonical])
            gl->functions[gl_commands[id].canonical] = gl->functions[id];
    for (int id = 0; id < CMD_GL_COUNT; id++)
        if (!gl->functions[id])
            gl->functions[id] = gl->functions[gl_commands[id].canonical];
    return true;
}
