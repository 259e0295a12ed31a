/* EGL fences, core and KHR, made in one frame and waited for in the next. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter;
static EGLSync core_fence;
static EGLSyncKHR khr_fence;

static void make_fences(void)
{
    core_fence = eglCreateSync(display, EGL_SYNC_FENCE, NULL);
    khr_fence = EXT(eglCreateSyncKHR)(display, EGL_SYNC_FENCE_KHR, NULL);
    EXPECT(core_fence != EGL_NO_SYNC && khr_fence != EGL_NO_SYNC_KHR);
}

static void setup(void)
{
    need_extension("GL_OES_EGL_sync");
    painter = new_painter();
    new_quad();
    clear();
    make_fences();
}

static void frame(int n)
{
    EXPECT(eglWaitSync(display, core_fence, 0));
    EXPECT(EXT(eglClientWaitSyncKHR)(display, khr_fence, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR, EGL_FOREVER_KHR) ==
           EGL_CONDITION_SATISFIED_KHR);
    EXPECT(eglDestroySync(display, core_fence) && EXT(eglDestroySyncKHR)(display, khr_fence));
    paint_step(painter, n);
    make_fences();
}
