/* The context draws on one pbuffer and reads from another, which was painted once and is never swapped. Each frame
 * copies one more row from it into the texture that it draws. Needs no display. */
#include "shape.h"

int main(void)
{
    struct stage stage = stage_default(), source = stage;

    source.area = (struct rect){0, 0, TEXTURE_SIDE, TEXTURE_SIDE};
    source.surface = create_pbuffer(&stage, TEXTURE_SIDE, TEXTURE_SIDE);
    stage_bind(&source);
    struct painter source_painter = painter_create(2);
    draw_quad(source.area);
    struct painter painter = painter_create(1);
    CHECK_EGL(eglMakeCurrent(stage.display, stage.surface, source.surface, stage.context));

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        CHECK(eglGetCurrentSurface(EGL_DRAW) == stage.surface && eglGetCurrentSurface(EGL_READ) == source.surface,
              "the current surfaces have changed");
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame, 0, frame, TEXTURE_SIDE, 1);
        memcpy(painter.pattern.texels[frame], source_painter.pattern.texels[frame],
               sizeof painter.pattern.texels[frame]);
        draw_quad(stage.area);
        pattern_check(&source_painter.pattern, source.area);

        /* Looking at the picture means binding it for reading, so most frames do not. */
        if (wants_dump(frame) || frame == FRAME_COUNT - 1) {
            stage_bind(&stage);
            pattern_check(&painter.pattern, stage.area);
            stage_dump_if_wanted(&stage, frame);
            CHECK_EGL(eglMakeCurrent(stage.display, stage.surface, source.surface, stage.context));
        }
        stage_swap(&stage);
    }
    stage_terminate(&stage);
    return 0;
}
