/* The scene's meshes. All but the knot and the sphere are built at their final size and height. */
#pragma once

#include "mesh.h"

struct mesh model_ground(void);
struct mesh model_steps(void);
struct mesh model_column(void);
struct mesh model_roof_ring(void);
struct mesh model_pedestal(void);
struct mesh model_knot(void);

/* Of radius 1, with `segments` around its equator. */
struct mesh model_sphere(const char *name, int segments);
