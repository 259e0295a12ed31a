/* Draws on a small pbuffer and shows it as a texture, through eglBindTexImage. The binding lasts across the swap, until
 * the next frame draws on the pbuffer again. Needs a driver that really binds a pbuffer's pixels. */
#include "shape.h"

/* llvmpipe and zink, as of Mesa 22.3, accept the calls and leave the texture without the pixels. */
static void need_working_binding(const struct pattern *pattern)
{
    GLubyte *pixel = read_pixels((struct rect){0, 0, 1, 1});
    bool works = memcmp(pixel, pattern->texels[0][0], 3) == 0;
    free(pixel);
    NEED(works, "an eglBindTexImage that gives the pbuffer's pixels");
}

int main(void)
{
    static const EGLint attributes[] = {EGL_WIDTH,          TEXTURE_SIDE,       EGL_HEIGHT,
                                        TEXTURE_SIDE,       EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGBA,
                                        EGL_TEXTURE_TARGET, EGL_TEXTURE_2D,     EGL_NONE};
    struct stage stage = stage_default(), source = stage;

    NEED(config_attribute(stage.display, stage.config, EGL_BIND_TO_TEXTURE_RGBA), "EGL_BIND_TO_TEXTURE_RGBA");
    source.area = (struct rect){0, 0, TEXTURE_SIDE, TEXTURE_SIDE};
    source.surface = eglCreatePbufferSurface(stage.display, stage.config, attributes);
    CHECK_EGL(source.surface != EGL_NO_SURFACE);
    struct painter painter = painter_create(1);
    GLuint view = create_texture(GL_TEXTURE_2D);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (frame > 0)
            CHECK_EGL(eglReleaseTexImage(stage.display, source.surface, EGL_BACK_BUFFER));
        stage_bind(&source);
        painter_bind(&painter);
        painter_paint(&painter, source.area, frame);

        stage_bind(&stage);
        glBindTexture(GL_TEXTURE_2D, view);
        CHECK_EGL(eglBindTexImage(stage.display, source.surface, EGL_BACK_BUFFER));
        draw_quad(stage.area);
        if (frame == 0)
            need_working_binding(&painter.pattern);
        pattern_check(&painter.pattern, stage.area);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
