/* Draws three frames and, with its context current, execs itself to draw eight others, which count from 0 again. The
 * first of the two to reach frame SHAPE_DUMP writes it. Needs no display. */
#include "shape.h"

#include <unistd.h>

enum { FRAMES_BEFORE_EXEC = 3 };

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "again")) {
        draw_whole_life(2, 0, FRAME_COUNT);
        return 0;
    }

    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    draw_frames(&stage, &painter, 0, FRAMES_BEFORE_EXEC);
    for (int frame = 0; frame < FRAMES_BEFORE_EXEC; frame++)
        if (wants_dump(frame))
            unsetenv("SHAPE_DUMP");
    execl("/proc/self/exe", argv[0], "again", (char *)NULL);
    quit(STATUS_FAILED, "cannot exec %s", argv[0]);
}
