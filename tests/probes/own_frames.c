/* Says through glspy.h where its frames and its capture are, and never swaps. Prints what the functions returned. */
#include "../shapes/shape.h"

#include <glspy.h>

int main(int argc, char **argv)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    printf("present %d\n", glspy_is_present());
    CHECK(!dlerror(), "the header left an error for dlerror");
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (frame == 3)
            printf("started %d\n", glspy_capture_start(argc > 1 ? argv[1] : NULL));
        painter_paint(&painter, stage.area, frame);
        stage_dump_if_wanted(&stage, frame);
        if (frame == 4)
            printf("ended %d\n", glspy_capture_end());
        glspy_frame_end();
    }
    printf("ended again %d\n", glspy_capture_end());
    stage_terminate(&stage);
    return 0;
}
