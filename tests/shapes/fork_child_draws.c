/* Forks after frame 3, and the child draws eight frames of its own, on a smaller surface, while the parent goes on.
 * With the argument "early" it forks before its first EGL call. Only the parent dumps. Needs no display. */
#include "child.h"
#include "shape.h"

#include <unistd.h>

static void draw_in_child(void)
{
    unsetenv("SHAPE_DUMP");
    struct stage stage = stage_on_pbuffer(open_default_display(), RGBA8_WITH_DEPTH, 48, 32);
    struct painter painter = painter_create(3);
    draw_frames(&stage, &painter, 0, FRAME_COUNT);
    stage_terminate(&stage);
}

int main(int argc, char **argv)
{
    int fork_frame = has_argument(argc, argv, "early") ? 0 : FRAME_COUNT / 2;

    /* The display is terminated before the fork: a driver's threads would be missing in the child. */
    if (fork_frame > 0)
        draw_whole_life(1, 0, fork_frame);
    pid_t child = fork();
    if (child == 0) {
        draw_in_child();
        return 0;
    }
    draw_whole_life(2, fork_frame, FRAME_COUNT);
    check_child(child);
    return 0;
}
