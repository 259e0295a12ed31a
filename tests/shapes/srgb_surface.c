/* An sRGB pbuffer: what is drawn is encoded on its way in, and blending happens in linear light. Needs no display. */
#include "shape.h"

#include <math.h>

enum { ENCODING_TOLERANCE = 2 };

static struct pattern encode_as_srgb(struct pattern pattern)
{
    for (GLubyte *byte = (GLubyte *)&pattern; byte < (GLubyte *)(&pattern + 1); byte++) {
        double linear = *byte / 255.0;
        *byte = (GLubyte)lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
    }
    return pattern;
}

int main(void)
{
    static const EGLint attributes[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB,
                                        EGL_NONE};
    struct stage stage =
        stage_without_surface(open_default_display(), EGL_PBUFFER_BIT, RGBA8_WITH_DEPTH, WIDTH, HEIGHT);

    stage.surface = eglCreatePbufferSurface(stage.display, stage.config, attributes);
    NEED(stage.surface != EGL_NO_SURFACE, "an sRGB pbuffer");
    stage_bind(&stage);
    struct painter painter = painter_create(1);
    glBlendColor(0, 0, 0, 0.5f);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_advance(&painter, frame);
        draw_quad(stage.area);
        struct pattern encoded = encode_as_srgb(painter.pattern);
        pattern_check_within(&encoded, stage.area, ENCODING_TOLERANCE);
        glEnable(GL_BLEND);
        draw_quad(stage_tile(&stage, frame));
        glDisable(GL_BLEND);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
