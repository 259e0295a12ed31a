/* glspy-demo: a temple at sunset, drawn headless with OpenGL ES 3.0. Each picture depends on its frame number alone. */
#include "display.h"
#include "options.h"
#include "plant.h"
#include "renderer.h"

#include <malloc.h>

/* glibc may or may not give a software renderer's memory back after each frame, which alone can double its time. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

int main(int argc, char **argv)
{
    struct options options = options_parse(argc, argv);
    struct display display;
    struct renderer renderer;

    keep_freed_memory();
    display_init(&display, options.width, options.height);
    renderer_init(&renderer, options.width, options.height, options.plant);
    renderer.main.loses_knot = options.loses_knot;
    for (long long frame = 0; options.frames == 0 || frame < options.frames; frame++) {
        renderer_draw(&renderer, frame);
        display_present(&display);
    }
    display_finish(&display); /* takes every GL object with it */
    return 0;
}
