/* Reaches libEGL and libGLESv2 only by dlopen and dlsym. After frame 3 it closes both and opens them again, at other
 * addresses if they were really unloaded. Needs no display. */
#define _GNU_SOURCE
#include "loader.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* Keeps a library from being loaded at the same place again. It does nothing if the library is still there. */
static void block_page_of(void *address)
{
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)((uintptr_t)address / page_size * page_size);
    (void)mmap(page, page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

static void load_draw_unload(uint32_t seed, int first_frame, int end_frame)
{
    void *egl = need_library("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    void *gles = need_library("libGLESv2.so.2", RTLD_NOW | RTLD_LOCAL);

    load_egl(dlsym, egl);
    load_gl(dlsym, gles);
    draw_whole_life(seed, first_frame, end_frame);
    CHECK_EGL(eglReleaseThread());

    /* Ask the loader where the libraries lie: the pointers above may lead into a preloaded one. */
    struct link_map *egl_map = NULL, *gles_map = NULL;
    CHECK(dlinfo(egl, RTLD_DI_LINKMAP, &egl_map) == 0 && dlinfo(gles, RTLD_DI_LINKMAP, &gles_map) == 0,
          "dlinfo failed");
    void *inside_egl = egl_map->l_ld, *inside_gles = gles_map->l_ld;
    CHECK(dlclose(gles) == 0 && dlclose(egl) == 0, "dlclose failed: %s", dlerror());
    block_page_of(inside_egl);
    block_page_of(inside_gles);
}

int main(void)
{
    load_draw_unload(1, 0, FRAME_COUNT / 2);
    load_draw_unload(2, FRAME_COUNT / 2, FRAME_COUNT);
    return 0;
}
