#include "view.h"

#include <math.h>

/* Time starts over after an hour, before floats get coarse. */
enum { FRAMES_PER_SECOND = 30, FRAMES_PER_LOOP = FRAMES_PER_SECOND * 3600 };

static void place_camera(struct view *view, float aspect)
{
    const float half_height = 0.36f, half_width = half_height * aspect;
    struct vec3 eye = vec3_on_circle(0.1f * sinf(view->seconds * 0.3f), 12.2f, 2.5f);
    struct vec3 target = vec3(0, 2.0f, 0);
    struct vec3 forward = vec3_normalize(vec3_subtract(target, eye));
    struct vec3 right = vec3_normalize(vec3_cross(forward, vec3(0, 1, 0)));

    view->eye.value = eye;
    view->forward.value = forward;
    view->right.value = vec3_scale(right, half_width);
    view->up.value = vec3_scale(vec3_cross(right, forward), half_height);
    view->world_to_clip = mat4_multiply(mat4_perspective(half_width, half_height, 1, 300), mat4_look_at(eye, target));
}

static void place_sun(struct view *view)
{
    struct vec3 middle = vec3(0, 2.4f, 0);
    view->to_sun.value = vec3_normalize(vec3(-0.45f, 0.2f, -0.9f));
    struct vec3 sun = vec3_add(middle, vec3_scale(view->to_sun.value, 8));
    view->world_to_shadow = mat4_multiply(mat4_orthographic(5.6f, 3.6f, 44), mat4_look_at(sun, middle));
}

static void place_lamps(struct view *view)
{
    static const struct vec3 colors[LAMP_COUNT] = {{0.08f, 0.75f, 1}, {1, 0.12f, 0.45f}, {1, 0.55f, 0.1f}};
    for (int i = 0; i < LAMP_COUNT; i++) {
        float angle = view->seconds * 0.7f + TAU * i / LAMP_COUNT + 0.25f;
        view->lamp_position[i].value = vec3_on_circle(angle, 2.1f, 1.9f + 0.6f * sinf(view->seconds + 2.0f * i));
        view->lamp_color[i].value = colors[i];
    }
}

struct view view_at_frame(long long frame, float aspect)
{
    struct view view = {.seconds = (float)(frame % FRAMES_PER_LOOP) / FRAMES_PER_SECOND};
    place_camera(&view, aspect);
    place_sun(&view);
    place_lamps(&view);
    return view;
}
