/* own_desktop_function PLUG_IN: runs layers/clear_depth_on_es.c in an ES 2.0 context. */
#include <EGL/egl.h>
#include <dlfcn.h>

#include "../shapes/check.h"

int main(int argc, char **argv)
{
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    CHECK_EGL(eglInitialize(display, NULL, NULL));
    EGLContext context =
        eglCreateContext(display, NULL, NULL, (const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    CHECK_EGL(eglMakeCurrent(display, NULL, NULL, context));
    void *plug_in = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    CHECK(plug_in, "no plug-in");
    ((void (*)(void))dlsym(plug_in, "plug_in_draw"))();
    return 0;
}
