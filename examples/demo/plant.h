/* Planted bottlenecks: effects written with a mistake that real games make, so that the right verdict is known.
 * Their sizes make each take most of a 640x360 frame on llvmpipe with two cores. */
#pragma once

#include "target.h"
#include "view.h"

struct plant {
    const char *kind;    /* the bound that a diagnosis should name */
    const char *effect;  /* its debug group */
    const char *summary; /* for --help */
    void (*init)(const struct target *picture);

    /* Runs at the end of the main pass, with `picture` bound and the depth test on. Leaves blending off. */
    void (*draw)(const struct view *view, const struct target *picture);
};

extern const struct plant plant_cpu, plant_draw_calls, plant_vertex, plant_fragment, plant_texture, plant_blend,
    plant_upload, plant_sync;
