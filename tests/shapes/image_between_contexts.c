/* One context keeps changing a texture. Another, unshared, sees it through an EGLImage: as a 2D texture on the left and
 * as an external one on the right. Needs no display. */
#include "egl_image.h"

int main(void)
{
    const struct rect left = {0, 0, WIDTH / 2, HEIGHT}, right = {WIDTH / 2, 0, WIDTH / 2, HEIGHT};
    struct stage producer = stage_on_pbuffer(open_default_display(), RGB8, 1, 1);
    need_egl_extension(producer.display, "EGL_KHR_gl_texture_2D_image");
    struct painter source = painter_create(2);
    EGLImageKHR image = image_of_object(&producer, EGL_GL_TEXTURE_2D_KHR, source.texture);

    struct stage stage = stage_on_pbuffer(producer.display, RGBA8_WITH_DEPTH, WIDTH, HEIGHT);
    struct painter painter = painter_create(1); /* its texture has the source's name, and is never shown */
    GLuint external_program = create_external_program();
    texture_of_image(GL_TEXTURE_2D, image);
    texture_of_image(GL_TEXTURE_EXTERNAL_OES, image);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        stage_bind(&producer);
        painter_advance(&source, frame);
        glFinish();

        stage_bind(&stage);
        glUseProgram(painter.program);
        draw_quad(left);
        glUseProgram(external_program);
        draw_quad(right);
        pattern_check(&source.pattern, left);
        pattern_check(&source.pattern, right);
        stage_end_frame(&stage, frame);
    }
    image_destroy(&stage, image);
    stage_terminate(&stage);
    return 0;
}
