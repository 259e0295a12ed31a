/* What becomes of the primitives of a draw that covers no sample. */
#pragma once

#include "replay/questions/mesh/clip.h"
#include "replay/questions/trial/geometry.h"
#include "replay/questions/trial/trial.h"

struct primitive_tally {
    enum reason reason; /* empty, degenerate or clipped */
    uint64_t elements, instances, submitted;
    bool is_known; /* whether the counts below are known; `cause` says why not */
    bool is_partial;
    struct error cause;
    uint64_t total, invalid, flat, outside, tiny;
    uint64_t behind, beyond[SIDE_COUNT]; /* of those outside: wholly behind the eye, or beyond one side */
    bool viewport_misses;
    struct view_volume volume;
    int corners;
    float example[4]; /* a corner of a primitive that has the reason */
};

/* The replay stands before the draw. Finding the positions may invalidate it; `skips_positions` avoids that. */
void primitives_tally(struct replay *replay, const struct record *draw, bool skips_positions,
                      struct primitive_tally *tally);

/* As clip_mesh_get, for a driver without transform feedback. It takes the first thousands of vertices of the first
 * instance, and invalidates the replay. */
bool clip_mesh_by_points(struct replay *replay, const struct record *draw, struct clip_mesh *mesh, struct error *error);
