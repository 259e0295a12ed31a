/* One frame: the passes in their order. */
#pragma once

#include "main_pass.h"
#include "plant.h"
#include "post_pass.h"
#include "shadow_pass.h"

struct renderer {
    struct scene scene;
    struct shadow_pass shadow;
    struct main_pass main;
    struct post_pass post;
    const struct plant *plant;
    GLuint view_buffer;
};

/* Needs a current context, which owns all that is made here. `plant` may be NULL. */
void renderer_init(struct renderer *renderer, int width, int height, const struct plant *plant);
void renderer_draw(struct renderer *renderer, long long frame);
