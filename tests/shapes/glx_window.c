/* An OpenGL ES context from GLX, on an X11 window. Needs DISPLAY and libGL.so.1. */
#include "shape.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <dlfcn.h>

enum {
    GLX_DOUBLEBUFFER = 5,
    GLX_RED_SIZE = 8,
    GLX_CONTEXT_MAJOR_VERSION = 0x2091,
    GLX_CONTEXT_PROFILE_MASK = 0x9126,
    GLX_CONTEXT_ES_PROFILE_BIT = 4,
};

static void *glx(const char *name)
{
    void *library = dlopen("libGL.so.1", RTLD_LAZY);
    NEED(library, "libGL.so.1");
    return ((void *(*)(const char *))dlsym(library, "glXGetProcAddressARB"))(name);
}

int main(void)
{
    void **(*choose_configs)(Display *, int, const int *, int *) = glx("glXChooseFBConfig");
    XVisualInfo *(*visual_of)(Display *, void *) = glx("glXGetVisualFromFBConfig");
    void *(*create)(Display *, void *, void *, Bool, const int *) = glx("glXCreateContextAttribsARB");
    Bool (*make_current)(Display *, XID, void *) = glx("glXMakeCurrent");
    void (*swap)(Display *, XID) = glx("glXSwapBuffers");
    void (*destroy)(Display *, void *) = glx("glXDestroyContext");

    Display *server = XOpenDisplay(NULL);
    NEED(server, "an X server");
    int count = 0;
    void **configs = choose_configs(server, 0, (const int[]){GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None}, &count);
    NEED(configs && count > 0, "GLX");
    XVisualInfo *visual = visual_of(server, configs[0]);
    Window root = DefaultRootWindow(server);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(server, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(server, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWBorderPixel, &attributes);
    void *context =
        create(server, configs[0], NULL, True,
               (const int[]){GLX_CONTEXT_MAJOR_VERSION, 2, GLX_CONTEXT_PROFILE_MASK, GLX_CONTEXT_ES_PROFILE_BIT, None});
    CHECK(context && make_current(server, window, context), "no ES context");

    struct stage stage = {.area = {0, 0, WIDTH, HEIGHT}};
    struct painter painter = painter_create(1);
    /* No framebuffer takes luminance, so reading this back needs a second context. */
    glActiveTexture(GL_TEXTURE1);
    create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 4, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, "grey");
    glActiveTexture(GL_TEXTURE0);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        stage_dump_if_wanted(&stage, frame);
        swap(server, window);
    }
    make_current(server, None, NULL);
    destroy(server, context);
    XCloseDisplay(server);
    return 0;
}
