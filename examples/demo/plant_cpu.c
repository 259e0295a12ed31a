/* Bound by the CPU: every firefly looks at every other, where a spatial grid would find the few that are near. */
#include "flock.h"
#include "plant.h"
#include "sparks.h"

enum { FIREFLY_COUNT = 3000 };

static struct sparks sparks;

static void init_fireflies(const struct target *picture)
{
    (void)picture;
    sparks_init(&sparks, "fireflies");
}

static void draw_fireflies(const struct view *view, const struct target *picture)
{
    static struct vec3 alone[FIREFLY_COUNT], steered[FIREFLY_COUNT];
    (void)picture;
    flock_place(alone, FIREFLY_COUNT, view->seconds);
    for (int i = 0; i < FIREFLY_COUNT; i++)
        steered[i] = flock_avoid_neighbours(alone, FIREFLY_COUNT, i);
    sparks_draw(&sparks, steered, FIREFLY_COUNT);
}

const struct plant plant_cpu = {"cpu", "fireflies", "fireflies that each look at all the others", init_fireflies,
                                draw_fireflies};
