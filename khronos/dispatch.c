#include "khronos/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "gl_other_enums.h"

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

static void note_extensions(struct gl_dispatch *gl, const char *extensions)
{
    for (const char *at = extensions ? extensions : ""; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        enum gl_extension_id id = gl_extension_find(at, length);
        if (id != EXT_ID_COUNT)
            gl->extensions[id] = true;
        at += length;
    }
}

void gl_dispatch_describe(struct gl_dispatch *gl, struct gl_version version, const char *extensions)
{
    note_extensions(gl, extensions);
    gl->version = version;
    gl->can = gl_features_of(version, gl->extensions);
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
    return gl_version_reaches(gl->version, GL_API_ES, providers->version) ||
           gl_version_reaches(gl->version, GL_API_DESKTOP, providers->desktop_version) ||
           (providers->in_es1 && gl_version_is_es1(gl->version)) ||
           gl_has_any_extension(gl->extensions, providers->extensions);
}

/* A core profile gives its extensions only one at a time. */
static void describe_desktop_3(struct gl_dispatch *gl, struct gl_version version)
{
    gl->functions[CMD_glGetIntegerv] = gl->lookup(CMD_glGetIntegerv);
    gl->functions[CMD_glGetStringi] = gl->lookup(CMD_glGetStringi);
    for (GLint i = 0, count = gl->GetStringi ? gl_integer(gl, GL_NUM_EXTENSIONS) : 0; i < count; i++)
        note_extensions(gl, (const char *)gl->GetStringi(GL_EXTENSIONS, i));
    bool is_core = version.number >= 32
                       ? gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT
                       : (version.number == 31 && !gl->has.ARB_compatibility) ||
                             (gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    gl_dispatch_describe(gl, version, NULL);
    gl->can.fixed_function = gl->can.immediate_mode = !is_core;
}

bool gl_dispatch_load(struct gl_dispatch *gl, gl_function (*lookup)(enum gl_command_id id))
{
    memset(gl, 0, sizeof *gl);
    gl->lookup = lookup;
    gl->functions[CMD_glGetString] = lookup(CMD_glGetString);
    if (!gl->GetString)
        return false;
    struct gl_version version = gl_version_parse((const char *)gl->GetString(GL_VERSION));
    if (version.api == GL_API_NONE)
        return false;
    if (gl_version_reaches(version, GL_API_DESKTOP, 30))
        describe_desktop_3(gl, version);
    else
        gl_dispatch_describe(gl, version, (const char *)gl->GetString(GL_EXTENSIONS));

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
