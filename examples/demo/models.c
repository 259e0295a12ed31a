#include "models.h"

#include <math.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A corner of the outline that is swept around the y axis. The outside is to the right of its path. */
struct outline_point {
    float radius, height;
};

/* `parameters` points to two neighbouring points of an outline. */
static struct vertex lathe_vertex(float s, float t, const void *parameters)
{
    const struct outline_point *from = parameters, *to = from + 1;
    float outward = to->radius - from->radius, upward = to->height - from->height;
    struct vertex vertex = {
        .position = vec3_on_circle(s * TAU, from->radius + outward * t, from->height + upward * t),
        .normal = vec3_normalize(vec3_on_circle(s * TAU, upward, -outward)),
    };
    if (fabsf(upward) < 0.01f) { /* level: the texture is laid on from above */
        vertex.u = vertex.position.x / 4;
        vertex.v = vertex.position.z / 4;
    } else { /* a whole number of repeats hides the seam */
        vertex.u = s * ceilf(from->radius * 1.5f);
        vertex.v = vertex.position.y / 4;
    }
    return vertex;
}

static struct mesh lathe(const char *name, const struct outline_point *outline, int count, int segments)
{
    struct mesh_builder builder = {0};
    for (int i = 0; i + 1 < count; i++)
        mesh_builder_add(&builder, lathe_vertex, &outline[i], segments, 1);
    return mesh_builder_finish(&builder, name);
}

struct mesh model_ground(void)
{
    static const struct outline_point outline[] = {{200, 0}, {4.5f, 0}};
    return lathe("ground", outline, COUNT(outline), 16);
}

struct mesh model_steps(void)
{
    static const struct outline_point outline[] = {{4.9f, 0},  {4.9f, 0.18f}, {4.45f, 0.18f}, {4.45f, 0.36f},
                                                   {4, 0.36f}, {4, 0.54f},    {0, 0.54f}};
    return lathe("steps", outline, COUNT(outline), 48);
}

struct mesh model_column(void)
{
    static const struct outline_point outline[] = {{0.42f, 0.54f}, {0.42f, 0.68f}, {0.33f, 0.72f},
                                                   {0.34f, 0.8f},  {0.27f, 0.88f}, {0.22f, 3.85f},
                                                   {0.27f, 3.9f},  {0.38f, 4.08f}, {0.38f, 4.2f}};
    return lathe("column", outline, COUNT(outline), 14);
}

struct mesh model_roof_ring(void)
{
    static const struct outline_point outline[] = {{2.9f, 4.2f},  {3.7f, 4.2f},  {3.7f, 4.6f}, {3.9f, 4.72f},
                                                   {3.9f, 4.85f}, {2.9f, 4.85f}, {2.9f, 4.2f}};
    return lathe("roof ring", outline, COUNT(outline), 48);
}

struct mesh model_pedestal(void)
{
    static const struct outline_point outline[] = {{0.95f, 0.54f}, {0.95f, 0.68f}, {0.55f, 0.8f}, {0.45f, 1.05f},
                                                   {0.8f, 1.2f},   {0.8f, 1.28f},  {0, 1.28f}};
    return lathe("pedestal", outline, COUNT(outline), 24);
}

static struct vec3 trefoil(float angle)
{
    float radius = 0.68f + 0.3f * cosf(3 * angle);
    return vec3(radius * sinf(2 * angle), radius * cosf(2 * angle), 0.36f * sinf(3 * angle));
}

static struct vertex knot_vertex(float s, float t, const void *parameters)
{
    (void)parameters;
    struct vec3 centre = trefoil(t * TAU);
    struct vec3 along = vec3_normalize(vec3_subtract(trefoil(t * TAU + 0.01f), centre));
    struct vec3 side = vec3_normalize(vec3_cross(along, vec3(0, 0, 1)));
    struct vec3 normal = vec3_add(vec3_scale(side, cosf(s * TAU)), vec3_scale(vec3_cross(along, side), sinf(s * TAU)));
    return (struct vertex){vec3_add(centre, vec3_scale(normal, 0.17f)), normal, s, t * 6};
}

struct mesh model_knot(void)
{
    struct mesh_builder builder = {0};
    mesh_builder_add(&builder, knot_vertex, NULL, 10, 96);
    return mesh_builder_finish(&builder, "knot");
}

static struct vertex sphere_vertex(float s, float t, const void *parameters)
{
    (void)parameters;
    struct vec3 point = vec3_on_circle(s * TAU, sinf(t * TAU / 2), -cosf(t * TAU / 2));
    return (struct vertex){point, point, s, t};
}

struct mesh model_sphere(const char *name, int segments)
{
    struct mesh_builder builder = {0};
    mesh_builder_add(&builder, sphere_vertex, NULL, segments, segments / 2);
    return mesh_builder_finish(&builder, name);
}
