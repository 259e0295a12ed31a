/* Draws from a plug-in that it loads with RTLD_DEEPBIND, which this file also is when built with -DPLUG_IN. Takes the
 * plug-in's name. With IN_CONSTRUCTOR set, the plug-in makes its context while it is being loaded. */
#ifdef PLUG_IN
#include "shape.h"

#include <dlfcn.h>

static struct stage stage;
static void (*volatile draw_by_pointer)(GLenum, GLint, GLsizei) = glDrawArrays;

__attribute__((constructor)) static void start(void)
{
    if (getenv("IN_CONSTRUCTOR"))
        stage = stage_default();
}

/* Each frame draws in three ways: by a call, by an address in its data, and by one that it looks up. */
void draw(void)
{
    if (!stage.context)
        stage = stage_default();
    PFNGLDRAWARRAYSPROC draw_by_lookup = dlsym(dlopen("libGLESv2.so.2", RTLD_LAZY), "glDrawArrays");
    struct painter painter = painter_create(1);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        draw_by_pointer(GL_TRIANGLES, 0, 3);
        draw_by_lookup(GL_TRIANGLES, 0, 3);
        stage_end_frame(&stage, frame);
    }
}
#else
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>

int main(int argc, char **argv)
{
    /* As it starts, Mesa calls dlsym, which would let a shim reach the constructor in time. */
    if (getenv("IN_CONSTRUCTOR")) {
        void *egl = dlopen("libEGL.so.1", RTLD_LAZY), *(*get_display)(void *) = dlsym(egl, "eglGetDisplay");
        unsigned (*initialize)(void *, int *, int *) = dlsym(egl, "eglInitialize");
        initialize(get_display(NULL), NULL, NULL);
    }
    void *plug_in = dlopen(argv[argc - 1], RTLD_LAZY | RTLD_DEEPBIND);
    CHECK(plug_in, "%s", dlerror());
    void (*draw)(void) = dlsym(plug_in, "draw");
    CHECK(draw && !dlerror(), "the plug-in has no function");
    draw();
    return 0;
}
#endif
