/* Frames end with eglSwapBuffersWithDamageKHR, or with the argument "ext" with eglSwapBuffersWithDamageEXT; never with
 * eglSwapBuffers. Mesa has both without advertising them. Needs no display. */
#include "shape.h"

int main(int argc, char **argv)
{
    const char *name = has_argument(argc, argv, "ext") ? "eglSwapBuffersWithDamageEXT" : "eglSwapBuffersWithDamageKHR";
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage = need_function(name);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        const int band = HEIGHT / TEXTURE_SIDE;
        EGLint changed_row[2][4] = {{0, frame * band, WIDTH / 2, band}, {WIDTH / 2, frame * band, WIDTH / 2, band}};
        painter_paint(&painter, stage.area, frame);
        stage_dump_if_wanted(&stage, frame);
        check_no_gl_error();
        CHECK_EGL(
            swap_with_damage(stage.display, stage.surface, changed_row[0], frame == 0 ? 0 : 2)); /* 0: all of it */
    }
    stage_terminate(&stage);
    return 0;
}
