/* As SDL does, looks for EGL and GL with dlsym(RTLD_DEFAULT) and loads a library only if they are not there. So under a
 * preloaded library that exports them, it loads nothing. Needs no display. */
#include "loader.h"

int main(void)
{
    if (!dlsym(RTLD_DEFAULT, "eglGetDisplay"))
        need_library("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (!dlsym(RTLD_DEFAULT, "glClear"))
        need_library("libGLESv2.so.2", RTLD_NOW | RTLD_GLOBAL);
    load_egl(dlsym, RTLD_DEFAULT);
    load_gl(dlsym, RTLD_DEFAULT);
    draw_whole_life(1, 0, FRAME_COUNT);
    return 0;
}
