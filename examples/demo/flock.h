/* Fireflies that circle the temple and keep apart: the CPU work of the planted effects. */
#pragma once

#include "geometry.h"

/* Where each would be if it were alone. */
void flock_place(struct vec3 *positions, int count, float seconds);

/* Where one ends up once it has avoided all the others. */
struct vec3 flock_avoid_neighbours(const struct vec3 *positions, int count, int index);
