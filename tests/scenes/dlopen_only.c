/* EGL and GLES 2 reached only by dlopen(RTLD_LOCAL) and dlsym; the program links to neither. */
#define SCENE_ES 20
#define SCENE_LOADER
#include "scene.h"
#include <dlfcn.h>

static void *lookup(const char *name)
{
    static void *egl, *gles;
    if (!egl) {
        egl = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
        gles = dlopen("libGLESv2.so.2", RTLD_NOW | RTLD_LOCAL);
        CHECK(egl && gles, "dlopen failed: %s", dlerror());
    }
    return dlsym(name[0] == 'e' ? egl : gles, name);
}

static void setup(void)
{
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();
    new_texture(GL_TEXTURE_2D);
    noise_image(1);
}

static void frame(int n)
{
    paint_row(n, 10 + n);
    draw_tile(0, 1);
}
