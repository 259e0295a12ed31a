/* The entry points that include/glspy.h looks up. */
#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/timing/frame_end.h"

SHIM_EXPORT int glspy_shim_capture_start(const char *path)
{
    egl_work_begin();
    bool started = capture_start_now(path);
    egl_work_end();
    return started;
}

SHIM_EXPORT int glspy_shim_capture_end(void)
{
    egl_work_begin();
    bool saved = capture_end_now(current_context);
    egl_work_end();
    return saved;
}

SHIM_EXPORT void glspy_shim_frame_end(void)
{
    if (context_is_ready(current_context))
        frame_end_by_program(current_context);
}
