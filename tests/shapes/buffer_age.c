/* Asks how old the back buffer is and redraws only the rows that have changed since, as a compositor does, with
 * EGL_KHR_partial_update and a damage swap. With the argument `sometimes`, every other frame sets no damage
 * region. Needs the board layer. */
#include "gbm_window.h"

/* Each frame changes one band, the next above the last. */
static struct rect bands_changed(int first_frame, int last_frame)
{
    const int band = HEIGHT / TEXTURE_SIDE;
    return (struct rect){0, first_frame * band, WIDTH, (last_frame - first_frame + 1) * band};
}

int main(int argc, char **argv)
{
    struct stage stage;
    gbm_open_stage(&stage);
    need_egl_extension(stage.display, "EGL_KHR_partial_update");
    need_egl_extension(stage.display, "EGL_KHR_swap_buffers_with_damage");
    PFNEGLSETDAMAGEREGIONKHRPROC set_damage_region = need_function("eglSetDamageRegionKHR");
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage = need_function("eglSwapBuffersWithDamageKHR");
    struct painter painter = painter_create(1);
    EGLint age = 0;

    glEnable(GL_SCISSOR_TEST);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        CHECK_EGL(eglQuerySurface(stage.display, stage.surface, EGL_BUFFER_AGE_EXT, &age));
        struct rect stale = age == 0 ? stage.area : bands_changed(frame - age + 1, frame);
        struct rect changed = frame == 0 ? stage.area : bands_changed(frame, frame);

        if (frame % 2 == 0 || !has_argument(argc, argv, "sometimes"))
            CHECK_EGL(set_damage_region(stage.display, stage.surface, (EGLint *)&stale, 1));
        glScissor(stale.x, stale.y, stale.width, stale.height);
        painter_paint(&painter, stage.area, frame);
        stage_dump_if_wanted(&stage, frame);
        check_no_gl_error();
        CHECK_EGL(swap_with_damage(stage.display, stage.surface, (EGLint *)&changed, 1));
    }
    CHECK(age > 0, "no buffer ever came back");
    stage_terminate(&stage);
    return 0;
}
