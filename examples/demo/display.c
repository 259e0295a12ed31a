#include "display.h"

#include "fail.h"

#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <string.h>

static EGLDisplay open_display(void)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    EGLDisplay egl;

    if (extensions && strstr(extensions, "EGL_MESA_platform_surfaceless")) {
        PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
            (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
        egl = get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
        if (eglInitialize(egl, NULL, NULL))
            return egl;
    }
    egl = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(egl, NULL, NULL))
        fail(STATUS_FAILED, "no EGL driver answers; install one, such as Debian's libegl-mesa0 and libgl1-mesa-dri");
    return egl;
}

/* EGL lists deeper colours first, so the first match may have ten bits. */
static EGLConfig choose_config(EGLDisplay egl)
{
    static const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_NONE};
    EGLConfig configs[64];
    EGLint count = 0, red_bits = 0;

    eglChooseConfig(egl, wanted, configs, 64, &count);
    for (int i = 0; i < count; i++)
        if (eglGetConfigAttrib(egl, configs[i], EGL_RED_SIZE, &red_bits) && red_bits == 8)
            return configs[i];
    fail(STATUS_FAILED, "the driver has no RGBA8 pbuffer for OpenGL ES 3.0; try LIBGL_ALWAYS_SOFTWARE=1");
}

void display_init(struct display *display, int width, int height)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};

    display->egl = open_display();
    EGLConfig config = choose_config(display->egl);
    display->surface = eglCreatePbufferSurface(display->egl, config, size);
    if (display->surface == EGL_NO_SURFACE)
        fail(STATUS_FAILED, "the driver refuses a %dx%d pbuffer; try a smaller --size", width, height);
    EGLContext context = eglCreateContext(display->egl, config, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display->egl, display->surface, display->surface, context))
        fail(STATUS_FAILED, "the driver gives no OpenGL ES 3.0 context; try LIBGL_ALWAYS_SOFTWARE=1");
}

void display_finish(struct display *display)
{
    eglMakeCurrent(display->egl, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display->egl);
}

void display_present(const struct display *display)
{
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        fail(STATUS_FAILED, "a frame raised GL error 0x%x", error);
    glFinish(); /* a pbuffer's swap does not wait for the frame */
    if (!eglSwapBuffers(display->egl, display->surface))
        fail(STATUS_FAILED, "eglSwapBuffers failed with EGL error 0x%x", eglGetError());
}
