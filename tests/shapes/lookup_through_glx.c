/* Gets its GL functions from glXGetProcAddressARB and calls them on an EGL context, which libglvnd allows. Needs
 * libGL.so.1, but no display. */
#include "loader.h"

static void *lookup_through_glx(void *library, const char *name)
{
    void *(*get_proc_address)(const char *) = dlsym(library, "glXGetProcAddressARB");
    NEED(get_proc_address, "glXGetProcAddressARB");
    return get_proc_address(name);
}

int main(void)
{
    load_egl(dlsym, need_library("libEGL.so.1", RTLD_LAZY));
    load_gl(lookup_through_glx, need_library("libGL.so.1", RTLD_LAZY));
    draw_whole_life(1, 0, FRAME_COUNT);
    return 0;
}
