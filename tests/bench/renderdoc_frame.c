/* Preloaded before RenderDoc, has it capture frame RENDERDOC_FRAME to RENDERDOC_OUT. By itself, RenderDoc captures only
 * frames of a window. */
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <stdlib.h>

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    static long frames;
    RENDERDOC_API_1_1_2 *api = NULL;
    EGLBoolean swapped = ((PFNEGLSWAPBUFFERSPROC)dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
    ((pRENDERDOC_GetAPI)dlsym(RTLD_NEXT, "RENDERDOC_GetAPI"))(eRENDERDOC_API_Version_1_1_2, (void **)&api);
    long wanted = strtol(getenv("RENDERDOC_FRAME") ?: "1", NULL, 10);
    if (++frames == wanted) {
        api->SetCaptureFilePathTemplate(getenv("RENDERDOC_OUT"));
        api->StartFrameCapture(NULL, NULL);
    } else if (frames == wanted + 1) {
        api->EndFrameCapture(NULL, NULL);
    }
    return swapped;
}
