/* An sRGB surface that is blended into and never cleared again, with the encoding switched off for the first draw of
 * each frame. */
#define SCENE_ES 30
#define SCENE_SURFACE_ATTRIBS EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE
#include "scene.h"

static GLuint painter;

static void setup(void)
{
    need_extension("GL_EXT_sRGB_write_control");
    painter = new_painter();
    new_quad();
    clear();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_FRAMEBUFFER_SRGB_EXT);
}

static void frame(int n)
{
    paint_step(painter, 2 * n);
    glEnable(GL_FRAMEBUFFER_SRGB_EXT);
    paint_step(painter, 2 * n + 1);
    glDisable(GL_FRAMEBUFFER_SRGB_EXT);
}
