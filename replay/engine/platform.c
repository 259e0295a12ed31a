#define EGL_NO_X11
#include <epoxy/egl.h>

#include "common/gl/egl_functions.h"
#include "replay/engine/platform.h"

#include <stdlib.h>

static bool initialize(struct platform *platform, EGLDisplay display, const char *name)
{
    EGLint configs = 0;
    if (!display || !eglInitialize(display, NULL, NULL))
        return false;
    eglChooseConfig(
        display, (const EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE},
        NULL, 0, &configs);
    platform->display = configs ? display : NULL;
    platform->name = name;
    return configs > 0;
}

/* Those that need no display server come first. */
static bool find_display(struct platform *platform)
{
    EGLDeviceEXT device;
    EGLint devices = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        initialize(platform, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), "surfaceless"))
        return true;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(1, &device, &devices) && devices > 0 &&
        initialize(platform, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL), "device"))
        return true;
    return initialize(platform, eglGetDisplay(EGL_DEFAULT_DISPLAY), "default display");
}

const struct platform *platform_open(struct error *error)
{
    static struct platform platform;
    if (platform.display)
        return &platform;
    if (!epoxy_has_egl()) {
        error_set(error, "cannot load libEGL.so.1; install an EGL driver (on Debian: libegl1 and libgl1-mesa-dri)");
        return NULL;
    }
    if (!find_display(&platform)) {
        error_set(error, "no EGL driver offers OpenGL ES without a window; install one (on Debian: libegl-mesa0 and "
                         "libgl1-mesa-dri), and see `glspy doctor`");
        return NULL;
    }
#define LOAD(name, type) platform.egl.name = (PFNEGL##type##PROC)eglGetProcAddress("egl" #name);
    EGL_FUNCTIONS(LOAD)
#undef LOAD
    return &platform;
}
