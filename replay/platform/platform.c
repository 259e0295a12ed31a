#include "replay/platform/platform.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "replay/platform/imitated_pbuffers.h"

#define DEVICE_VARIABLE "GLSPY_DEVICE"

static bool parse_number(const char *text, size_t *number, struct error *error)
{
    *number = strtoul(text, NULL, 10);
    return (text[0] && !text[strspn(text, "0123456789")]) ||
           fail(error, "'%s' is no device's number; `glspy doctor` lists the devices for --device", text);
}

bool platform_choose_device(const char *number, struct error *error)
{
    return parse_number(number, &(size_t){0}, error) && setenv(DEVICE_VARIABLE, number, true) == 0;
}

static struct device *chosen_device(const char *text, struct error *error)
{
    size_t number;
    if (!parse_number(text, &number, error))
        return NULL;
    struct device *device = device_get(number);
    if (!device)
        error_set(error, "there is no device %s; `glspy doctor` lists the devices for --device", text);
    return device;
}

static struct device *best_device(const char *captured_renderer)
{
    struct device *gpu = NULL, *device;
    if (captured_renderer && renderer_is_software(captured_renderer))
        return device_get(0);
    for (size_t number = 0; (device = device_get(number)); number++) {
        const char *renderer = device_renderer(device);
        if (!renderer[0] || renderer_is_software(renderer))
            continue;
        if (!captured_renderer || strcmp(renderer, captured_renderer) == 0)
            return device;
        gpu = gpu ?: device;
    }
    return gpu ?: device_get(0);
}

const struct platform *platform_open_for(const char *captured_renderer, struct error *error)
{
    static struct platform platform;
    if (platform.device)
        return &platform;
    if (!library_egl()) {
        error_set(error, "cannot load libEGL.so.1; install an EGL driver (on Debian: libegl1 and libgl1-mesa-dri)");
        return NULL;
    }
    if (!device_get(0)) {
        error_set(error, "no EGL driver offers OpenGL ES without a window; install one (on Debian: libegl-mesa0 and "
                         "libgl1-mesa-dri), and see `glspy doctor`");
        return NULL;
    }
    const char *choice = getenv(DEVICE_VARIABLE);
    struct device *device = choice && choice[0] ? chosen_device(choice, error) : best_device(captured_renderer);
    if (!device)
        return NULL;
    platform = (struct platform){*library_egl(), library_gl_function, device->display, device};
    if (!device->has_pbuffers) {
        imitate_pbuffers(&platform.egl);
        platform.look_up = imitated_gl_function;
    }
    return &platform;
}

char *platform_renderer_note(const char *renderer, const char *captured_renderer)
{
    if (strcmp(renderer, captured_renderer) == 0)
        return NULL;
    return text_format("this replay runs on %s%s, but the capture was made on %s, so times and pixels may differ; "
                       "`glspy doctor` lists the devices for --device",
                       renderer_is_software(renderer) ? "the software renderer " : "", renderer, captured_renderer);
}
