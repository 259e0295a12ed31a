/* Gets eglGetProcAddress by dlsym and every other function, of EGL too, from it, before there is a display. libGLESv2
 * is never loaded. Needs no display. */
#include "loader.h"

int main(void)
{
    eglGetProcAddress = dlsym(need_library("libEGL.so.1", RTLD_LAZY), "eglGetProcAddress");
    CHECK(eglGetProcAddress, "libEGL has no eglGetProcAddress");
    NEED(eglGetProcAddress("eglGetDisplay"), "EGL_KHR_client_get_all_proc_addresses");
    load_egl(lookup_through_egl, NULL);
    load_gl(lookup_through_egl, NULL);
    draw_whole_life(1, 0, FRAME_COUNT);
    return 0;
}
