/* The device on which this process replays. */
#pragma once

#include "common/base/message.h"
#include "replay/platform/devices.h"

struct platform {
    struct egl_dispatch egl;                       /* always has pbuffers; see imitated_pbuffers.h */
    gl_function (*look_up)(enum gl_command_id id); /* for gl_dispatch_load */
    EGLDisplay display;
    struct device *device;
};

/* Takes the value of --device, for this process and those that it starts. */
bool platform_choose_device(const char *number, struct error *error);

/* Opens the device that the user chose. Without a choice, a capture of a GPU gets that GPU, or else any GPU, or else a
 * software renderer; a capture of a software renderer gets the first device. `captured_renderer` may be NULL.
 *
 * Later calls give the same platform, which is never closed. Returns NULL if there is no driver that works. */
const struct platform *platform_open_for(const char *captured_renderer, struct error *error);

static inline const struct platform *platform_open(struct error *error)
{
    return platform_open_for(NULL, error);
}

/* A sentence for the user if the two renderers differ, or else NULL. The caller frees it. */
char *platform_renderer_note(const char *renderer, const char *captured_renderer);
