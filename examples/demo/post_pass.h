/* Bloom, edge smoothing, tone mapping and a vignette, from the main pass's texture to the screen. */
#pragma once

#include "target.h"

struct post_pass {
    struct target screen, bloom, half_blurred;
    GLuint bright_program, blur_program, compose_program;
    GLint blur_step;
};

void post_pass_init(struct post_pass *pass, int width, int height);
void post_pass_draw(const struct post_pass *pass, GLuint scene_texture);
