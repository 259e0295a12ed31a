/* Frames of known CPU work. Usage: framed FRAMES [hitches|slower]
 * With hitches, every 25th frame collects garbage; slower adds a fifth of a frame to physics. */
#include "../workloads/workload.h"
#include "work.h"

enum { UNIT = 400000 };

static SEPARATE void physics(int units)
{
    WORK((uint64_t)units * UNIT);
}

static SEPARATE void animation(void)
{
    WORK(UNIT * 3);
}

static SEPARATE void collect_garbage(void)
{
    WORK_MS(60);
}

int main(int count, char **words)
{
    const char *style = count > 2 ? words[2] : "";
    open_pbuffer(16, 16);
    for (long frame = 0, frames = strtol(words[1], NULL, 10); frame < frames; frame++) {
        physics(strcmp(style, "slower") == 0 ? 3 : 2);
        animation();
        if (strcmp(style, "hitches") == 0 && frame % 25 == 24)
            collect_garbage();
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
