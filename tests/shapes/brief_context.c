/* In each frame a shared context is created, changes the main context's texture, makes a texture that outlives it, and
 * is destroyed while still current. The main context shows the textures of this frame and the last. Needs no display.
 */
#include "shape.h"

static GLuint work_in_brief_context(const struct stage *stage, struct painter *painter, int frame)
{
    struct stage brief = *stage;
    struct pattern pattern = pattern_from_seed(10 + frame);

    brief.context = create_context(stage, stage->context);
    brief.surface = create_pbuffer(stage, 1, 1);
    stage_bind(&brief);
    glBindTexture(GL_TEXTURE_2D, painter->texture);
    painter_advance(painter, frame);
    GLuint texture = create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, &pattern);
    glFinish();
    check_no_gl_error();
    CHECK_EGL(eglDestroyContext(brief.display, brief.context));
    CHECK_EGL(eglDestroySurface(brief.display, brief.surface));
    stage_bind(stage);
    return texture;
}

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    GLuint textures[FRAME_COUNT];

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        textures[frame] = work_in_brief_context(&stage, &painter, frame);
        painter_bind(&painter);
        draw_quad(stage.area);
        pattern_check(&painter.pattern, stage.area);
        for (int made_in = frame > 0 ? frame - 1 : 0; made_in <= frame; made_in++) {
            struct pattern pattern = pattern_from_seed(10 + made_in);
            glBindTexture(GL_TEXTURE_2D, textures[made_in]);
            draw_quad(stage_tile(&stage, made_in));
            pattern_check(&pattern, stage_tile(&stage, made_in));
        }
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
