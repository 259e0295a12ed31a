/* What stands where, and what it is made of. */
#pragma once

#include "mesh.h"
#include "view.h"

#include <stdbool.h>

enum { COLUMN_COUNT = 8, OBJECT_COUNT = COLUMN_COUNT + LAMP_COUNT + 5 };

struct material {
    GLuint texture;
    struct vec3 tint, glow;
    float metalness;
};

struct object {
    struct mesh mesh;
    struct material material;
    struct mat4 placement;
    bool casts_shadow;
};

struct scene {
    struct object objects[OBJECT_COUNT]; /* in drawing order: what hides most comes first */
    struct object *knot, *lamps;
};

void scene_init(struct scene *scene);
void scene_animate(struct scene *scene, const struct view *view);
