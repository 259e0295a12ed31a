#include "scene.h"

#include "models.h"
#include "texture.h"

#include <math.h>

void scene_init(struct scene *scene)
{
    const struct material marble = {.texture = texture_marble(), .tint = {0.85f, 0.82f, 0.78f}};
    const struct material jade = {.texture = marble.texture, .tint = {0.06f, 0.3f, 0.26f}, .metalness = 0.3f};
    const struct material gold = {.texture = marble.texture, .tint = {1.3f, 0.8f, 0.24f}, .metalness = 1};
    const struct material glass = {.texture = marble.texture};
    const struct material paving = {.texture = texture_paving(), .tint = {1, 1, 1}};
    const struct mesh column = model_column(), lamp = model_sphere("lamp", 14);
    const struct mat4 as_built = mat4_place(vec3(0, 0, 0), 0, 1);
    struct object *next = scene->objects;

    for (int i = 0; i < COLUMN_COUNT; i++) {
        float angle = TAU * (i + 0.5f) / COLUMN_COUNT;
        *next++ = (struct object){column, marble, mat4_place(vec3_on_circle(angle, 3.3f, 0), 2.4f * i, 1), true};
    }
    *next++ = (struct object){model_roof_ring(), marble, as_built, true};
    scene->knot = next;
    *next++ = (struct object){model_knot(), gold, as_built, true};
    *next++ = (struct object){model_pedestal(), jade, as_built, true};
    scene->lamps = next;
    for (int i = 0; i < LAMP_COUNT; i++)
        *next++ = (struct object){lamp, glass, as_built, false};
    *next++ = (struct object){model_steps(), marble, as_built, true};
    *next = (struct object){model_ground(), paving, as_built, false};
}

void scene_animate(struct scene *scene, const struct view *view)
{
    struct vec3 hovering = vec3(0, 2.5f + 0.08f * sinf(view->seconds * 1.3f), 0);
    scene->knot->placement = mat4_place(hovering, view->seconds * 0.9f, 1);
    for (int i = 0; i < LAMP_COUNT; i++) {
        scene->lamps[i].placement = mat4_place(view->lamp_position[i].value, 0, 0.16f);
        scene->lamps[i].material.glow = vec3_scale(view->lamp_color[i].value, 14);
    }
}
