#include "flock.h"

#include "noise.h"

#include <math.h>

void flock_place(struct vec3 *positions, int count, float seconds)
{
    for (int i = 0; i < count; i++) {
        float radius = 5 + 1.5f * noise_fraction(3 * i);
        float angle = TAU * noise_fraction(3 * i + 1) + seconds * 2 / radius;
        float height = 1.2f + 0.5f * noise_fraction(3 * i + 2) + 0.6f * sinf(3 * angle + seconds);
        positions[i] = vec3_on_circle(angle, radius, height);
    }
}

struct vec3 flock_avoid_neighbours(const struct vec3 *positions, int count, int index)
{
    struct vec3 push = {0};
    for (int other = 0; other < count; other++) {
        struct vec3 away = vec3_subtract(positions[index], positions[other]);
        float distance = sqrtf(vec3_dot(away, away));
        push = vec3_add(push, vec3_scale(away, expf(-2 * distance) / (distance + 0.1f)));
    }
    return vec3_add(positions[index], vec3_scale(push, 40.0f / count));
}
