/* Where GL puts a primitive whose clip-space corners are known. */
#pragma once

#include "khronos/dispatch.h"

struct view_volume {
    GLfloat viewport[4];
    bool is_upside_down, starts_at_zero; /* by EXT_clip_control */
    bool clamps_depth;
};

struct view_volume view_volume_get(const struct gl_dispatch *gl);

enum view_side { SIDE_LEFT, SIDE_RIGHT, SIDE_BOTTOM, SIDE_TOP, SIDE_NEAR, SIDE_FAR, SIDE_COUNT };

/* Negative beyond that side. */
double distance_inside(const struct view_volume *volume, enum view_side side, const double corner[4]);

enum { MOST_CLIPPED_CORNERS = 3 + SIDE_COUNT };

/* Clips a point, line or triangle, and gives the window coordinates of what is left. Returns their number. */
int primitive_to_window(const struct view_volume *volume, float (*corners)[4], int count,
                        double window[MOST_CLIPPED_CORNERS][2]);

bool primitive_is_finite(float (*corners)[4], int count);
