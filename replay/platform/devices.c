#include "replay/platform/devices.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/memory.h"

enum { MOST_DEVICES = 16, FIRST_RENDER_NODE = 128 };

/* DRM_IOCTL_DROP_MASTER. Whoever opens a card first owns its screen, which must be left to the user's programs. */
#define DROP_MASTER _IO('d', 0x1f)

static struct device devices[MOST_DEVICES];
static size_t device_count;

static EGLConfig first_config(const struct egl_dispatch *egl, EGLDisplay display, EGLint surface_type)
{
    EGLConfig config = NULL;
    EGLint count = 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    return egl->ChooseConfig(display, wanted, &config, 1, &count) && count ? config : NULL;
}

bool probe_context_begin(struct probe_context *probe, const struct egl_dispatch *egl, EGLDisplay display)
{
    *probe = (struct probe_context){egl, display, NULL, NULL};
    EGLConfig config = first_config(egl, display, EGL_PBUFFER_BIT);
    if (config)
        probe->surface =
            egl->CreatePbufferSurface(display, config, (const EGLint[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE});
    probe->context = egl->CreateContext(display, config ?: first_config(egl, display, 0), NULL,
                                        (const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    return probe->context && egl->MakeCurrent(display, probe->surface, probe->surface, probe->context);
}

void probe_context_end(struct probe_context *probe)
{
    probe->egl->MakeCurrent(probe->display, NULL, NULL, NULL);
    if (probe->context)
        probe->egl->DestroyContext(probe->display, probe->context);
    if (probe->surface)
        probe->egl->DestroySurface(probe->display, probe->surface);
}

const char *device_renderer(struct device *device)
{
    if (device->renderer)
        return device->renderer;
    struct probe_context probe;
    PFNGLGETSTRINGPROC get_string = probe_context_begin(&probe, library_egl(), device->display)
                                        ? (PFNGLGETSTRINGPROC)library_gl_function(CMD_glGetString)
                                        : NULL;
    device->renderer = text_copy((get_string ? (const char *)get_string(GL_RENDERER) : NULL) ?: "");
    probe_context_end(&probe);
    return device->renderer;
}

bool renderer_is_software(const char *renderer)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "swiftshader", "software rasterizer"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcasestr(renderer, names[i]))
            return true;
    return false;
}

static bool client_has(const char *extension)
{
    return extension_listed(library_egl()->QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), extension);
}

static const char *node_of(EGLDisplay display)
{
    if (!client_has("EGL_EXT_device_query") && !client_has("EGL_EXT_device_base"))
        return NULL;
    PFNEGLQUERYDISPLAYATTRIBEXTPROC query_display = library_egl_function("eglQueryDisplayAttribEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_device = library_egl_function("eglQueryDeviceStringEXT");
    EGLAttrib attribute = 0;
    if (!query_display(display, EGL_DEVICE_EXT, &attribute) || !attribute)
        return NULL;
    EGLDeviceEXT device = (EGLDeviceEXT)attribute;
    return extension_listed(query_device(device, EGL_EXTENSIONS), "EGL_EXT_device_drm")
               ? query_device(device, EGL_DRM_DEVICE_FILE_EXT)
               : NULL;
}

/* Most devices can be reached in several ways. */
static bool is_listed(struct device *device)
{
    for (struct device *other = devices; other < devices + device_count; other++)
        if (other->display == device->display ||
            (strcmp(device_renderer(other), device_renderer(device)) == 0 &&
             (!other->node || !device->node || strcmp(other->node, device->node) == 0)))
            return true;
    return false;
}

static void add(EGLDisplay display, const char *way)
{
    const struct egl_dispatch *egl = library_egl();
    PFNEGLINITIALIZEPROC initialize = library_egl_function("eglInitialize");
    if (!display || device_count == MOST_DEVICES || !initialize(display, NULL, NULL))
        return;
    struct device device = {device_count, display, way, node_of(display), first_config(egl, display, EGL_PBUFFER_BIT),
                            NULL};
    bool is_usable = device.has_pbuffers ||
                     (extension_listed(egl->QueryString(display, EGL_EXTENSIONS), "EGL_KHR_surfaceless_context") &&
                      first_config(egl, display, 0));
    if (is_usable && !is_listed(&device))
        devices[device_count++] = device;
    else
        free(device.renderer);
}

static EGLDisplay platform_display(EGLenum platform, void *native)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get = library_egl_function("eglGetPlatformDisplayEXT");
    return get ? get(platform, native, NULL) : NULL;
}

static void add_surfaceless(void)
{
    if (client_has("EGL_MESA_platform_surfaceless"))
        add(platform_display(EGL_PLATFORM_SURFACELESS_MESA, NULL), "surfaceless");
}

static void add_egl_devices(void)
{
    EGLDeviceEXT found[MOST_DEVICES];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC query = library_egl_function("eglQueryDevicesEXT");
    if (client_has("EGL_EXT_platform_device") && query && query(MOST_DEVICES, found, &count))
        for (EGLint i = 0; i < count; i++)
            add(platform_display(EGL_PLATFORM_DEVICE_EXT, found[i]), "device");
}

/* Returns whether there is any such file that we may open. */
static bool add_gbm_nodes(const char *prefix, int first)
{
    bool opened = false;
    for (int number = first; number < first + MOST_DEVICES; number++) {
        char path[32];
        snprintf(path, sizeof path, "/dev/dri/%s%d", prefix, number);
        int fd = open(path, O_RDWR | O_CLOEXEC);
        if (fd < 0)
            continue;
        opened = true;
        ioctl(fd, DROP_MASTER, NULL);
        dlopen("libgbm.so.1", RTLD_LAZY | RTLD_GLOBAL);
        void *(*create)(int) = dlsym(RTLD_DEFAULT, "gbm_create_device");
        void *gbm = create ? create(fd) : NULL;
        if (gbm)
            add(platform_display(EGL_PLATFORM_GBM_KHR, gbm), "GBM");
        else
            close(fd);
    }
    return opened;
}

/* Cards are tried only for drivers without render nodes. */
static void add_gbm_devices(void)
{
    if ((client_has("EGL_KHR_platform_gbm") || client_has("EGL_MESA_platform_gbm")) &&
        !add_gbm_nodes("renderD", FIRST_RENDER_NODE))
        add_gbm_nodes("card", 0);
}

static void add_default_display(void)
{
    PFNEGLGETDISPLAYPROC get = library_egl_function("eglGetDisplay");
    add(get(EGL_DEFAULT_DISPLAY), "default display");
}

struct device *device_get(size_t number)
{
    /* Those that need no display server come first. */
    static void (*const ways[])(void) = {add_surfaceless, add_egl_devices, add_gbm_devices, add_default_display};
    static size_t ways_tried;
    while (number >= device_count && ways_tried < LENGTH(ways))
        ways[ways_tried++]();
    return number < device_count ? &devices[number] : NULL;
}
