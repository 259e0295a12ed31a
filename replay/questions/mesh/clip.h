/* A draw's primitives in clip space, as they leave the last stage before the rasteriser. */
#pragma once

#include "replay/engine/replay.h"

struct clip_mesh {
    int corners; /* 1, 2 or 3 */
    size_t primitives;
    float (*positions)[4]; /* `corners` for each primitive of each instance. Strips keep their winding */
    bool cut_short;        /* some are missing: there were millions, or indices lay beyond their buffer */
};

/* The replay stands just before the draw, which raised no error in the program, and stays there. It may be invalidated,
 * with conditional rendering ended, so seek again before the next experiment. Fails, with the reason, on an ES 2.0
 * driver and for a program without source. Finish the mesh either way. */
bool clip_mesh_get(struct replay *replay, const struct record *draw, struct clip_mesh *mesh, struct error *error);
void clip_mesh_finish(struct clip_mesh *mesh);
