/* A half-grey quad on a surface without depth: llvmpipe draws it on a path for 2D that rounds another way, and
 * leaves that path if a query is among the commands. */
#include "../shapes/shape.h"

int main(void)
{
    struct stage stage =
        stage_on_pbuffer(open_default_display(), (struct format){.red_bits = 8, .alpha_bits = 8}, 256, 256);
    struct painter painter = painter_create(1);
    glUseProgram(
        create_program("precision highp float; varying vec2 uv; void main() { gl_FragColor = vec4(uv, 0.5, 1.0); }"));
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_quad(stage_tile(&stage, frame));
        stage_end_frame(&stage, frame);
    }
    glDeleteProgram(painter.program);
    stage_terminate(&stage);
    return 0;
}
