/* What a frame's draws have in common: the camera, the sun and the lamps. */
#pragma once

#include "geometry.h"
#include "program.h"

enum { LAMP_COUNT = 3 };

struct padded_vec3 {
    struct vec3 value;
    float padding;
};

/* Laid out as the View block below. */
struct view {
    struct mat4 world_to_clip, world_to_shadow;
    struct padded_vec3 eye, forward, right, up, to_sun;
    struct padded_vec3 lamp_position[LAMP_COUNT], lamp_color[LAMP_COUNT];
    float seconds, padding[3];
};

/* ray_through() gives the direction in which a point of the picture is seen. encode() squeezes light of any
 * brightness into an 8-bit target, as OpenGL ES 3.0 cannot render to floats. */
#define GLSL_VIEW                                                                             \
    GLSL_HEADER                                                                               \
    "layout(std140) uniform View {\n"                                                         \
    "    mat4 world_to_clip, world_to_shadow;\n"                                              \
    "    vec3 eye, forward, right, up, to_sun;\n"                                             \
    "    vec3 lamp_position[3], lamp_color[3];\n"                                             \
    "    float seconds;\n"                                                                    \
    "};\n"                                                                                    \
    "vec3 ray_through(vec2 uv) {\n"                                                           \
    "    return normalize(forward + right * (uv.x * 2.0 - 1.0) + up * (uv.y * 2.0 - 1.0));\n" \
    "}\n"                                                                                     \
    "vec3 encode(vec3 light) { return sqrt(light / (1.0 + light)); }\n"

/* The sky's gradient, which also colours fog and reflections. */
#define GLSL_SKY_LIGHT                                                                           \
    "vec3 sky_light(vec3 direction) {\n"                                                         \
    "    float sunward = dot(direction, to_sun) * 0.5 + 0.5;\n"                                  \
    "    sunward *= sunward * sunward;\n"                                                        \
    "    vec3 horizon = mix(vec3(0.36, 0.2, 0.3), vec3(1.25, 0.45, 0.14), sunward * sunward);\n" \
    "    float low = 1.0 - max(direction.y, 0.0);\n"                                             \
    "    low *= low * low;\n"                                                                    \
    "    return mix(vec3(0.015, 0.06, 0.19), horizon, low * low * low);\n"                       \
    "}\n"

struct view view_at_frame(long long frame, float aspect);
