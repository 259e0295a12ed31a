/* Loses its context at a swap, makes a few more calls on it, and carries on with a new context and new objects. The
 * failed swap counts as a frame. Needs the board layer and BOARD_LOSE_CONTEXT_AT=N, with N from 0 to 7. */
#include "shape.h"

static void check_loss_is_reported(const struct stage *stage)
{
    EGLint error = eglGetError();
    CHECK(error == EGL_CONTEXT_LOST, "the swap failed with EGL error 0x%x", error);
    PFNGLGETGRAPHICSRESETSTATUSKHRPROC get_reset_status = need_function("glGetGraphicsResetStatusKHR");
    draw_quad(stage->area);
    CHECK(glGetError() == GL_CONTEXT_LOST_KHR, "a draw on the lost context did not raise GL_CONTEXT_LOST");
    CHECK(get_reset_status() == GL_UNKNOWN_CONTEXT_RESET_KHR, "the lost context reports no reset");
    CHECK(eglGetCurrentContext() == stage->context, "the lost context is no longer current");
}

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    int losses = 0;

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        stage_dump_if_wanted(&stage, frame);
        check_no_gl_error();
        if (eglSwapBuffers(stage.display, stage.surface))
            continue;

        check_loss_is_reported(&stage);
        losses++;
        stage_unbind(&stage);
        CHECK_EGL(eglDestroyContext(stage.display, stage.context));
        stage.context = create_context(&stage, EGL_NO_CONTEXT);
        stage_bind(&stage);
        painter = painter_create(2);
    }
    NEED(losses > 0, "losing a context; preload the board layer and set BOARD_LOSE_CONTEXT_AT");
    CHECK(losses == 1, "the context was lost %d times", losses);
    stage_terminate(&stage);
    return 0;
}
