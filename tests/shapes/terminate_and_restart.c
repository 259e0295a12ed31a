/* After frame 3, terminates the display with its context still current and nothing destroyed, and starts over. Handles
 * and names come back with other contents. Needs no display. */
#include "shape.h"

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);

    draw_frames(&stage, &painter, 0, FRAME_COUNT / 2);
    CHECK_EGL(eglTerminate(stage.display));
    stage_unbind(&stage);
    draw_whole_life(2, FRAME_COUNT / 2, FRAME_COUNT);
    return 0;
}
