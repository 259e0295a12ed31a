/* Never swaps. Usage: never_swaps [finish|flush|readpixels [SECONDS]]. Each frame ends with one such call (by default
 * glFinish) and holds no other of the three, except that a dump reads pixels. With SECONDS it goes on drawing for that
 * long, at about 100 frames a second. Needs no display. */
#include "shape.h"

#include <time.h>
#include <unistd.h>

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void end_by_reading(const struct stage *stage, const struct painter *painter, int frame)
{
    GLubyte *pixels = read_pixels(stage->area);
    pattern_compare(&painter->pattern, pixels, stage->area, 0);
    if (wants_dump(frame))
        write_dump(pixels, stage->area);
    free(pixels);
}

int main(int argc, char **argv)
{
    bool by_flush = has_argument(argc, argv, "flush"), by_reading = has_argument(argc, argv, "readpixels");
    CHECK(argc == 1 || by_flush || by_reading || has_argument(argc, argv, "finish"),
          "usage: never_swaps [finish|flush|readpixels [SECONDS]]");
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    double deadline = argc > 2 ? now_seconds() + strtod(argv[2], NULL) : 0;

    for (int frame = 0; frame < FRAME_COUNT || now_seconds() < deadline; frame++) {
        if (frame >= FRAME_COUNT)
            usleep(10000);
        painter_advance(&painter, frame);
        draw_quad(stage.area);
        check_no_gl_error();
        if (by_reading) {
            end_by_reading(&stage, &painter, frame);
            continue;
        }
        stage_dump_if_wanted(&stage, frame);
        if (by_flush)
            glFlush();
        else
            glFinish();
    }
    if (!by_reading)
        pattern_check(&painter.pattern, stage.area);
    stage_terminate(&stage);
    return 0;
}
