/* The scene's depth as the sun sees it. */
#pragma once

#include "scene.h"
#include "target.h"

struct shadow_pass {
    struct target map;
    GLuint program;
    GLint placement;
};

void shadow_pass_init(struct shadow_pass *pass);
void shadow_pass_draw(const struct shadow_pass *pass, const struct scene *scene);
