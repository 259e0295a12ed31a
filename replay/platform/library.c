#include "replay/platform/library.h"

#include <dlfcn.h>
#include <string.h>

static struct egl_dispatch egl;

/* Loaded globally and searched as a program's own libraries are, so that a preloaded layer comes first. */
static bool load(const char *name, const char *unversioned_name)
{
    return dlopen(name, RTLD_LAZY | RTLD_GLOBAL) || dlopen(unversioned_name, RTLD_LAZY | RTLD_GLOBAL);
}

void *library_egl_function(const char *name)
{
    return dlsym(RTLD_DEFAULT, name) ?: (void *)egl.GetProcAddress(name);
}

const struct egl_dispatch *library_egl(void)
{
    if (egl.GetProcAddress)
        return &egl;
    if (!load("libEGL.so.1", "libEGL.so") || !(egl.GetProcAddress = dlsym(RTLD_DEFAULT, "eglGetProcAddress")))
        return NULL;
#define LOAD(name, type) egl.name = library_egl_function("egl" #name);
    EGL_FUNCTIONS(LOAD)
#undef LOAD
    return &egl;
}

/* Before EGL 1.5, eglGetProcAddress need give only the functions of extensions. */
static bool gives_core_functions(EGLDisplay display)
{
    static EGLDisplay known;
    static bool gives;
    if (display != known) {
        const char *version = egl.QueryString(display, EGL_VERSION);
        gives = (version && strverscmp(version, "1.5") >= 0) ||
                extension_listed(egl.QueryString(display, EGL_EXTENSIONS), "EGL_KHR_get_all_proc_addresses");
        if (!gives)
            load("libGLESv2.so.2", "libGLESv2.so");
        known = display;
    }
    return gives;
}

gl_function library_gl_function(enum gl_command_id id)
{
    const char *name = gl_commands[id].name;
    gl_function exported = gives_core_functions(egl.GetCurrentDisplay()) ? NULL : dlsym(RTLD_DEFAULT, name);
    return exported ?: egl.GetProcAddress(name);
}
