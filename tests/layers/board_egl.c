/* A thin layer over the real EGL that fakes what embedded boards have and Mesa's software drivers lack: the GBM
 * platform (with the few functions of libgbm that it takes), buffer age, partial update, advertised damage swaps,
 * dma-buf import and context loss. It serves OpenGL ES programs that link libEGL, by their linked calls and by
 * eglGetProcAddress.
 *
 * Preloaded after a shim it stands in for the driver; before one, the shim sees the pbuffers and contexts behind it.
 *
 *   BOARD_BUFFERS=2           GBM windows rotate two buffers, not three
 *   BOARD_NO_BUFFER_AGE=1     partial update without EGL_EXT_buffer_age: a damage region starts undefined
 *   BOARD_LOSE_CONTEXT_AT=N   the process's swap number N, from 0, fails and loses the current context
 *
 * Its parts are headers, so that this file builds alone: cc -shared -fPIC board_egl.c */
#define _GNU_SOURCE
#include "board/context_loss.h"
#include "board/dma_buf.h"
#include "board/window.h"

#include <string.h>

static const char added_extensions[] = "EGL_KHR_partial_update EGL_KHR_swap_buffers_with_damage "
                                       "EGL_EXT_swap_buffers_with_damage EGL_EXT_image_dma_buf_import";

/* The program may keep the result, so each different list is kept for good. */
static const char *with_added_extensions(const char *real)
{
    static char *lists[16];
    const char *kept = real;
    char *list;

    if (asprintf(&list, "%s%s %s", getenv("BOARD_NO_BUFFER_AGE") ? "" : "EGL_EXT_buffer_age ", added_extensions, real) <
        0)
        return real;
    pthread_mutex_lock(&board_lock);
    for (int i = 0; i < COUNT(lists) && kept == real; i++) {
        if (!lists[i])
            lists[i] = list;
        if (strcmp(lists[i], list) == 0)
            kept = lists[i];
    }
    pthread_mutex_unlock(&board_lock);
    if (kept != list)
        free(list);
    return kept;
}

static const char *board_eglQueryString(EGLDisplay display, EGLint name)
{
    const char *real = REAL(eglQueryString)(display, name);
    return real && display != EGL_NO_DISPLAY && name == EGL_EXTENSIONS ? with_added_extensions(real) : real;
}

static EGLBoolean board_eglTerminate(EGLDisplay display)
{
    pthread_mutex_lock(&board_lock);
    forget_windows(display);
    forget_dma_bufs(display);
    pthread_mutex_unlock(&board_lock);
    return REAL(eglTerminate)(display);
}

static EGLBoolean board_eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    if (lose_context_if_due())
        return fail_with(EGL_CONTEXT_LOST);
    if (!REAL(eglSwapBuffers)(display, surface))
        return EGL_FALSE;

    struct window *window = find_window(surface);
    if (window)
        rotate_buffers(window);
    refresh_dma_bufs();
    return EGL_TRUE;
}

static EGLBoolean board_eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface, const EGLint *rects,
                                                    EGLint count)
{
    if (count < 0 || (count > 0 && !rects))
        return fail_with(EGL_BAD_PARAMETER);
    return board_eglSwapBuffers(display, surface);
}

static __eglMustCastToProperFunctionPointerType board_eglGetProcAddress(const char *name);

/* clang-format off */
#define CORE_FUNCTIONS(X) \
    X(eglChooseConfig) X(eglCreateContext) X(eglCreateImage) X(eglCreatePbufferSurface) \
    X(eglCreatePlatformWindowSurface) X(eglCreateWindowSurface) X(eglDestroyImage) X(eglDestroySurface) \
    X(eglGetConfigAttrib) X(eglGetCurrentContext) X(eglGetCurrentDisplay) X(eglGetCurrentSurface) X(eglGetDisplay) \
    X(eglGetError) X(eglGetPlatformDisplay) X(eglGetProcAddress) X(eglMakeCurrent) X(eglQueryString) \
    X(eglQuerySurface) X(eglReleaseThread) X(eglSwapBuffers) X(eglTerminate) X(glGetError) X(glGetGraphicsResetStatus)

#define GBM_FUNCTIONS(X) \
    X(gbm_create_device) X(gbm_device_destroy) X(gbm_surface_create) X(gbm_surface_destroy) \
    X(gbm_surface_lock_front_buffer) X(gbm_surface_release_buffer)
/* clang-format on */

#define EXPORT(name) extern __typeof__(board_##name)(name) __attribute__((alias("board_" #name)));
#define ENTRY(name) {#name, board_##name},

CORE_FUNCTIONS(EXPORT)
GBM_FUNCTIONS(EXPORT)

/* As in libEGL, extensions are not exported. */
static const struct {
    const char *name;
    void *function;
} entry_points[] = {{"eglCreateImageKHR", board_eglCreateImageKHR},
                    {"eglCreatePlatformWindowSurfaceEXT", board_eglCreatePlatformWindowSurfaceEXT},
                    {"eglDestroyImageKHR", board_eglDestroyImage},
                    {"eglGetPlatformDisplayEXT", board_eglGetPlatformDisplayEXT},
                    {"eglSetDamageRegionKHR", board_eglSetDamageRegionKHR},
                    {"eglSwapBuffersWithDamageEXT", board_eglSwapBuffersWithDamageKHR},
                    {"eglSwapBuffersWithDamageKHR", board_eglSwapBuffersWithDamageKHR},
                    {"glGetGraphicsResetStatusEXT", board_glGetGraphicsResetStatus},
                    {"glGetGraphicsResetStatusKHR", board_glGetGraphicsResetStatus},
                    CORE_FUNCTIONS(ENTRY)};

static __eglMustCastToProperFunctionPointerType board_eglGetProcAddress(const char *name)
{
    for (int i = 0; name && i < COUNT(entry_points); i++)
        if (strcmp(name, entry_points[i].name) == 0)
            return entry_points[i].function;
    return REAL(eglGetProcAddress)(name);
}
