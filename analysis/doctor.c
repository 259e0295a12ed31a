#include "analysis/doctor.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis/installation.h"
#include "analysis/launch.h"
#include "common/gl/image/readback.h"
#include "common/gl/timer/gpu_timer.h"
#include "common/json/json.h"
#include "profiler/record/recorder.h"
#include "replay/platform/platform.h"

enum status { STATUS_OK, STATUS_LIMITED, STATUS_BROKEN };

__attribute__((format(printf, 4, 5))) static void find(cJSON *answer, const char *topic, enum status status,
                                                       const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cJSON *item = json_add_item(json_at(answer, "findings"));
    json_add_text(item, "topic", topic);
    json_add_text(item, "status", (const char *[]){"ok", "limited", "broken"}[status]);
    json_add_text(item, "text", text);
    if (status == STATUS_BROKEN)
        cJSON_ReplaceItemInObject(answer, "ok", cJSON_CreateFalse());
}

static void examine_context(cJSON *answer, const struct gl_dispatch *gl, const struct egl_dispatch *egl)
{
    const char *renderer = (const char *)gl->GetString(GL_RENDERER);
    bool is_software = renderer_is_software(renderer);
    find(answer, "driver", is_software ? STATUS_LIMITED : STATUS_OK, "%s, %s%s", renderer, gl->GetString(GL_VERSION),
         is_software ? "; it draws on the CPU, so its times say little about a GPU" : "");
    enum gpu_method method = gpu_method_test(gl, egl, GPU_TIMER_IN_PROGRAM).method;
    find(answer, "GPU time", method == GPU_METHOD_NONE || method == GPU_METHOD_FENCES ? STATUS_LIMITED : STATUS_OK,
         "%s", gpu_method_descriptions[method]);

    bool depth = gl->can.glsl_es_300 || gl->has.NV_read_depth;
    bool samples = !gl->can.multisample_renderbuffers || (gl->can.multisample_textures && gl->CopyImageSubData);
    find(answer, "depth read-back", depth ? STATUS_OK : STATUS_LIMITED, "%s",
         depth ? "works" : "depth that earlier frames left in renderbuffers and surfaces will be marked missing");
    find(answer, "samples", samples ? STATUS_OK : STATUS_LIMITED, "%s",
         samples ? "each sample is captured, except in a window's own buffers"
                 : "multisample renderbuffers will be marked approximate");
    find(answer, "buffers", STATUS_OK, "%s",
         buffers_are_readable(gl) ? "read back when captured"
                                  : "cannot be read back, so the shim keeps copies in a file");
    find(answer, "compressed textures", STATUS_OK, "%s",
         gl->CopyImageSubData ? "read back when captured" : "cannot be read back, so the shim keeps copies in a file");
}

static void list_devices(cJSON *answer, const struct device *chosen)
{
    struct device *device;
    for (size_t number = 0; (device = device_get(number)); number++) {
        const char *renderer = device_renderer(device);
        cJSON *item = json_add_item(json_at(answer, "devices"));
        cJSON_AddNumberToObject(item, "device", (double)number);
        json_add_text(item, "renderer", renderer);
        json_add_text(item, "platform", device->way);
        if (device->node)
            json_add_text(item, "node", device->node);
        cJSON_AddBoolToObject(item, "software", renderer_is_software(renderer));
        cJSON_AddBoolToObject(item, "chosen", device == chosen);
        AUTO_FREE char *topic = text_format("device %zu", number);
        find(answer, topic, renderer[0] ? STATUS_OK : STATUS_LIMITED, "%s (%s%s%s)%s",
             renderer[0] ? renderer : "gives no OpenGL ES context", device->way, device->node ? ", " : "",
             device->node ?: "", device == chosen ? "; checked below" : "");
    }
}

/* The usual reason for a software renderer on a machine that has a GPU. */
static void examine_permissions(cJSON *answer)
{
    const char *node = "/dev/dri/renderD128";
    if (access(node, R_OK | W_OK) != 0 && errno == EACCES)
        find(answer, "GPU access", STATUS_LIMITED, "you may not open %s; join the group that owns it, usually `render`",
             node);
}

static bool examine_driver(cJSON *answer)
{
    struct error error;
    const struct platform *platform = platform_open(&error);
    if (library_egl())
        list_devices(answer, platform ? platform->device : NULL);
    examine_permissions(answer);
    if (!platform) {
        find(answer, "EGL", STATUS_BROKEN, "%s", error.text);
        return false;
    }
    const struct egl_dispatch *egl = &platform->egl;
    find(answer, "EGL", STATUS_OK, "%s %s, %s", egl->QueryString(platform->display, EGL_VENDOR),
         egl->QueryString(platform->display, EGL_VERSION), platform->device->way);
    if (!platform->device->has_pbuffers)
        find(answer, "pbuffers", STATUS_LIMITED, "there are none, so a replay draws to renderbuffers, without samples");
    struct probe_context probe;
    struct gl_dispatch gl;
    bool works = probe_context_begin(&probe, egl, platform->display) && gl_dispatch_load(&gl, platform->look_up);
    if (works)
        examine_context(answer, &gl, egl);
    else
        find(answer, "driver", STATUS_BROKEN, "it gives no OpenGL ES 2.0 context (EGL error 0x%x)", egl->GetError());
    probe_context_end(&probe);
    return works;
}

/* The demo would not do here, since libraries that it links can hide a fault that plainer programs meet. */
static void examine_shim(cJSON *answer, bool driver_works)
{
    struct error error;
    AUTO_FREE char *shim = installed_file("libglspy.so", &error);
    AUTO_FREE char *program = shim ? installed_file("glspy-minimal", &error) : NULL;
    AUTO(launch_finish) struct launch launch = {.command = (char *[]){program, NULL}};
    launch_set(&launch, "QUIET", "1");
    if (!program || (driver_works && !launch_run(&launch, &error)))
        find(answer, "shim", STATUS_BROKEN, "%s", error.text);
    else if (!driver_works)
        find(answer, "shim", STATUS_LIMITED, "%s is there, but cannot be tried without a driver", shim);
    else if (launch.status != 0)
        find(answer, "shim", STATUS_BROKEN, "a minimal program failed under %s (%s); see if %s works without it", shim,
             launch.signal ? strsignal(launch.signal) : "it gave an error", program);
    else if (!launch_report(&launch, REPORT_SUMMARY))
        find(answer, "shim", STATUS_BROKEN, "%s saw no frame of a minimal program; check that it can be preloaded",
             shim);
    else
        find(answer, "shim", STATUS_OK, "%s timed a program that links only EGL and OpenGL ES", shim);
}

static void examine_profiler(cJSON *answer)
{
    struct error error;
    bool sees_kernel;
    if (!recorder_check_perf(&sees_kernel, &error))
        find(answer, "profiler", STATUS_LIMITED, "it samples by a timer, and cannot attach: %s", error.text);
    else
        find(answer, "profiler", STATUS_OK, "perf events are allowed%s", sees_kernel ? "" : ", but not in the kernel");
}

cJSON *doctor_examine(void)
{
    cJSON *answer = cJSON_CreateObject();
    cJSON_AddTrueToObject(answer, "ok");
    cJSON_AddArrayToObject(answer, "findings");
    cJSON_AddArrayToObject(answer, "devices");
    examine_shim(answer, examine_driver(answer));
    examine_profiler(answer);
    return answer;
}
