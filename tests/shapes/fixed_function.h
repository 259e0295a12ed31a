/* A texture drawn without shaders, which OpenGL ES 1.x and desktop OpenGL do alike but for how they send vertices. */
#pragma once

#include "loader.h"

/* Every GL function comes from eglGetProcAddress. */
static inline struct stage fixed_function_stage(EGLenum api, const char *api_name)
{
    load_egl(dlsym, need_library("libEGL.so.1", RTLD_LAZY));
    struct stage stage = {.display = open_default_display(), .area = {0, 0, WIDTH, HEIGHT}};

    NEED(eglBindAPI(api), api_name);
    stage.config = choose_config(stage.display, EGL_PBUFFER_BIT, RGBA8_WITH_DEPTH);
    stage.context = eglCreateContext(stage.display, stage.config, EGL_NO_CONTEXT, NULL); /* version 1 by default */
    NEED(stage.context != EGL_NO_CONTEXT, api_name);
    stage.surface = create_pbuffer(&stage, WIDTH, HEIGHT);
    stage_bind(&stage);
    load_gl(lookup_through_egl, NULL);
    return stage;
}

static inline void fixed_function_draw_frames(const struct stage *stage, void (*draw_textured_quad)(void))
{
    struct painter painter = {.seed = 1, .pattern = pattern_from_seed(1), .texture = create_texture(GL_TEXTURE_2D)};

    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, &painter.pattern);
    glEnable(GL_TEXTURE_2D);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_advance(&painter, frame);
        draw_textured_quad();
        pattern_check(&painter.pattern, stage->area);
        stage_end_frame(stage, frame);
    }
}
