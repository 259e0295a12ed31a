/* A 64x64 surface with a context of desktop OpenGL or ES 1.x, from GLX or EGL. Nothing is linked: every function is
 * looked up, as SDL and Qt do it. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "../shapes/check.h"

enum api { COMPATIBILITY, CORE, ES1 };

static void *(*look_up)(const char *name);

#define CALL(name)                                                   \
    ({                                                               \
        static __typeof__(&(name)) function;                         \
        function = function ?: (__typeof__(function))look_up(#name); \
        function;                                                    \
    })

static struct {
    Display *server; /* NULL with EGL */
    Window window;
    EGLDisplay display;
    EGLSurface surface;
} target;

static inline void load(const char *library_name, const char *lookup_name)
{
    void *library = dlopen(library_name, RTLD_LAZY);
    NEED(library, library_name);
    look_up = dlsym(library, lookup_name);
}

static inline int on_refused_context(Display *server, XErrorEvent *error)
{
    (void)server, (void)error;
    quit(STATUS_UNSUPPORTED, "not supported: a context of this API");
}

static inline void open_glx(enum api api, int side)
{
    load("libGL.so.1", "glXGetProcAddressARB");
    Display *server = target.server = XOpenDisplay(NULL);
    NEED(server, "an X server");
    int count = 0;
    GLXFBConfig *configs = CALL(glXChooseFBConfig)(
        server, 0, (const int[]){GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, GLX_STENCIL_SIZE, 8, None}, &count);
    NEED(configs && count > 0, "GLX");
    XVisualInfo *visual = CALL(glXGetVisualFromFBConfig)(server, configs[0]);
    Window root = DefaultRootWindow(server);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(server, root, visual->visual, AllocNone)};
    target.window = XCreateWindow(server, root, 0, 0, side, side, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWBorderPixel, &attributes);
    XMapWindow(server, target.window);
    const int core[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3, None};
    const int es1[] = {GLX_CONTEXT_MINOR_VERSION_ARB, 1, GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES_PROFILE_BIT_EXT,
                       None};
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = look_up("glXCreateContextAttribsARB");
    XErrorHandler usual = XSetErrorHandler(on_refused_context);
    GLXContext context = api == COMPATIBILITY ? CALL(glXCreateContext)(server, visual, NULL, True)
                                              : create(server, configs[0], NULL, True, api == CORE ? core : es1);
    XSetErrorHandler(usual);
    NEED(context && CALL(glXMakeCurrent)(server, target.window, context), "a context of this API");
}

static inline void open_egl(enum api api, int side)
{
    load("libEGL.so.1", "eglGetProcAddress");
    EGLDisplay display = target.display = CALL(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count = 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             api == ES1 ? EGL_OPENGL_ES_BIT : EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    NEED(CALL(eglInitialize)(display, NULL, NULL) &&
             CALL(eglBindAPI)(api == ES1 ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
             CALL(eglChooseConfig)(display, wanted, &config, 1, &count) && count,
         "a configuration for this API");
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = CALL(eglCreateContext)(display, config, NULL, api == CORE ? core : NULL);
    target.surface =
        CALL(eglCreatePbufferSurface)(display, config, (const EGLint[]){EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE});
    NEED(context && CALL(eglMakeCurrent)(display, target.surface, target.surface, context), "a context of this API");
}

static inline void swap(void)
{
    if (target.server)
        CALL(glXSwapBuffers)(target.server, target.window);
    else
        CALL(eglSwapBuffers)(target.display, target.surface);
}
