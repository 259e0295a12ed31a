/* Makes Mesa look like the EGL of a vendor's driver. OLD_EGL lists the traits, with commas between them:
 *
 *   1.4              EGL 1.4, whose eglGetProcAddress gives only the functions of extensions
 *   no-pbuffers      no configuration has pbuffers. Windows are not faked; board_egl.c, below this, gives some
 *   no-surfaceless   a context cannot be current without a surface
 *   no-error         contexts that share with none skip error checks, as with EGL_KHR_create_context_no_error
 *   gpu-as-device    the device platform leads to a GPU, while the surfaceless one gives Mesa's software renderer
 *   gpu-as-gbm       the same for the GBM platform, on /dev/dri/renderD128
 *   gpu-everywhere   every context is that GPU's */
#define _GNU_SOURCE
#include "board/driver.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

static EGLDisplay gpu;

static bool has(const char *trait)
{
    const char *traits = getenv("OLD_EGL");
    return traits && strstr(traits, trait);
}

static void hide(char *list, const char *name)
{
    char *found = strstr(list, name);
    if (found)
        found[0] = 'X';
}

const char *eglQueryString(EGLDisplay display, EGLint name)
{
    static _Thread_local char lists[2][8192];
    const char *real = REAL(eglQueryString)(display, name);
    if (real && name == EGL_VERSION && has("1.4"))
        return "1.4";
    if (!real || name != EGL_EXTENSIONS)
        return real;
    char *list = lists[display == EGL_NO_DISPLAY];
    snprintf(list, sizeof *lists, "%s", real);
    if (has("1.4")) {
        hide(list, "EGL_KHR_get_all_proc_addresses");
        hide(list, "EGL_KHR_client_get_all_proc_addresses");
    }
    if (has("no-surfaceless"))
        hide(list, "EGL_KHR_surfaceless_context");
    if (has("gpu-as-gbm"))
        hide(list, "EGL_EXT_platform_device");
    return list;
}

static bool hides_pbuffers(EGLDisplay display)
{
    return has("no-pbuffers") && (display == gpu || !has("gpu-as"));
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *attributes, EGLConfig *configs, EGLint room, EGLint *count)
{
    EGLBoolean done = REAL(eglChooseConfig)(display, attributes, configs, room, count);
    for (; hides_pbuffers(display) && attributes && attributes[0] != EGL_NONE; attributes += 2)
        if (attributes[0] == EGL_SURFACE_TYPE && (attributes[1] & EGL_PBUFFER_BIT))
            *count = 0;
    return done;
}

EGLBoolean eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint *value)
{
    EGLBoolean done = REAL(eglGetConfigAttrib)(display, config, attribute, value);
    if (done && attribute == EGL_SURFACE_TYPE && hides_pbuffers(display))
        *value &= ~EGL_PBUFFER_BIT;
    return done;
}

EGLSurface eglCreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    return hides_pbuffers(display) ? EGL_NO_SURFACE : REAL(eglCreatePbufferSurface)(display, config, attributes);
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    return !(context && !draw && has("no-surfaceless")) && REAL(eglMakeCurrent)(display, draw, read, context);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    EGLint list[32], used = 0;
    for (; attributes && attributes[0] != EGL_NONE && used + 4 < COUNT(list); attributes += 2, used += 2)
        memcpy(list + used, attributes, 2 * sizeof *list);
    memcpy(list + used,
           (EGLint[]){has("no-error") && !share ? EGL_CONTEXT_OPENGL_NO_ERROR_KHR : EGL_NONE, EGL_TRUE, EGL_NONE},
           3 * sizeof *list);
    return REAL(eglCreateContext)(display, config, share, list);
}

/* The GPU is Mesa's software device under another name. */
static EGLDisplay get_platform_display(EGLenum platform, void *native, const EGLint *attributes)
{
    EGLint count = 0;
    if (!(platform == EGL_PLATFORM_DEVICE_EXT && has("gpu-as-device")) &&
        !(platform == EGL_PLATFORM_GBM_KHR && has("gpu-as-gbm")))
        return REAL(eglGetPlatformDisplayEXT)(platform, native, attributes);
    REAL(eglQueryDevicesEXT)(1, &native, &count);
    return gpu = REAL(eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, native, NULL);
}

const GLubyte *glGetString(GLenum name)
{
    bool is_gpu = has("gpu-everywhere") || (gpu && REAL(eglGetCurrentDisplay)() == gpu);
    return name == GL_RENDERER && is_gpu ? (const GLubyte *)"Board GPU" : REAL(glGetString)(name);
}

int open64(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, has("gpu-as-gbm") && strcmp(path, "/dev/dri/renderD128") == 0 ? "/dev/null" : path, flags,
                  mode);
}

void *gbm_create_device(int fd)
{
    void *(*below)(int) = dlsym(RTLD_NEXT, "gbm_create_device");
    return has("gpu-as-gbm") ? &gpu : below ? below(fd) : NULL;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name)
{
    size_t length = strlen(name);
    bool is_extension = length > 2 && strspn(name + length - 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2;
    if (has("1.4") && !is_extension)
        return NULL;
    void *own = strcmp(name, "glGetString") == 0                ? (void *)glGetString
                : strcmp(name, "eglGetPlatformDisplayEXT") == 0 ? (void *)get_platform_display
                                                                : NULL;
    return own ?: (void *)REAL(eglGetProcAddress)(name);
}
