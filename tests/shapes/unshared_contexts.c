/* Two unshared contexts whose objects have the same names and different contents. One draws on RGBA8 with depth, the
 * other on a smaller RGB565 surface without. Both draw and swap in each frame. Needs no display. */
#include "shape.h"

enum { RGB565_TOLERANCE = 8 };

int main(void)
{
    struct stage large = stage_default();
    struct painter large_painter = painter_create(1);
    glEnable(GL_DEPTH_TEST);

    struct stage small = stage_on_pbuffer(large.display, (struct format){.red_bits = 5}, 48, 32);
    struct painter small_painter = painter_create(2);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_NEVER); /* harmless only where there is no depth buffer */
    CHECK(small_painter.texture == large_painter.texture && small_painter.program == large_painter.program &&
              small_painter.quad == large_painter.quad,
          "the two contexts gave out different names");

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        stage_bind(&large);
        glClear(GL_DEPTH_BUFFER_BIT);
        painter_paint(&large_painter, large.area, frame);
        draw_quad(stage_tile(&large, frame)); /* fails the depth test */
        stage_end_frame(&large, frame);

        stage_bind(&small);
        painter_advance(&small_painter, frame);
        draw_quad(small.area);
        pattern_check_within(&small_painter.pattern, small.area, RGB565_TOLERANCE);
        stage_swap(&small);
    }
    stage_terminate(&large);
    return 0;
}
