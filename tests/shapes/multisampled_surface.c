/* A pbuffer with four samples that is never cleared after set-up. Each frame adds one wedge to a fan, and overlaps the
 * wedge before it from behind: its edge is right only if every sample kept its colour and depth. Needs no display.
 * llvmpipe's glReadPixels shows no blended edges here, so it takes zink to tell whether all samples survived. */
#include "shape.h"

#include <math.h>

static void draw_wedge(int frame)
{
    const float step = 0.7f, from = step * frame, to = from + 1.5f * step, depth = 0.1f * frame;
    const GLfloat corners[3][3] = {
        {0, 0, depth}, {0.8f * cosf(from), 0.8f * sinf(from), depth}, {0.8f * cosf(to), 0.8f * sinf(to), depth}};
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(void)
{
    const struct format format = {.red_bits = 8, .alpha_bits = 8, .depth_bits = 24, .samples = 4};
    const struct rect untouched = {0, 0, TEXTURE_SIDE, TEXTURE_SIDE};
    struct stage stage = stage_on_pbuffer(open_default_display(), format, WIDTH, HEIGHT);
    struct painter background = painter_create(1);

    glClear(GL_DEPTH_BUFFER_BIT);
    draw_quad(stage.area);
    draw_quad(untouched);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        struct pattern pattern = pattern_from_seed(10 + frame);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TEXTURE_SIDE, TEXTURE_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, &pattern);
        draw_wedge(frame);
        pattern_check(&background.pattern, untouched);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
