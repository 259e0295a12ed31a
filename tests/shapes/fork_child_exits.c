/* Forks in the middle of every frame. The child calls exit(), which runs every library's exit handlers on a copy of
 * its state. Needs no display.
 * On zink the child crashes with nothing preloaded. */
#include "child.h"
#include "shape.h"

#include <unistd.h>

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        glFinish(); /* so that no driver thread holds a lock that the child inherits */
        pid_t child = fork();
        if (child == 0)
            exit(0);
        check_child(child);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
