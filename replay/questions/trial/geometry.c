#include "replay/questions/trial/geometry.h"

#include <math.h>
#include <string.h>

#include "common/base/memory.h"

struct view_volume view_volume_get(const struct gl_dispatch *gl)
{
    struct view_volume volume = {
        .is_upside_down = gl->has.EXT_clip_control && gl_integer(gl, GL_CLIP_ORIGIN_EXT) == GL_UPPER_LEFT_EXT,
        .starts_at_zero = gl->has.EXT_clip_control && gl_integer(gl, GL_CLIP_DEPTH_MODE_EXT) == GL_ZERO_TO_ONE_EXT,
        .clamps_depth = gl->has.EXT_depth_clamp && gl->IsEnabled(GL_DEPTH_CLAMP_EXT),
    };
    gl->GetFloatv(GL_VIEWPORT, volume.viewport);
    return volume;
}

double distance_inside(const struct view_volume *volume, enum view_side side, const double corner[4])
{
    if (side >= SIDE_NEAR && volume->clamps_depth)
        return 1;
    if (side == SIDE_NEAR && volume->starts_at_zero)
        return corner[2];
    return side % 2 ? corner[3] - corner[side / 2] : corner[3] + corner[side / 2];
}

bool primitive_is_finite(float (*corners)[4], int count)
{
    for (int i = 0; i < count * 4; i++)
        if (!isfinite(corners[i / 4][i % 4]))
            return false;
    return true;
}

static int clip_to_side(const struct view_volume *volume, enum view_side side, double polygon[][4], int count)
{
    double kept[2 * MOST_CLIPPED_CORNERS][4];
    int left = 0;
    for (int i = 0; i < count; i++) {
        const double *from = polygon[i], *to = polygon[(i + 1) % count];
        double start = distance_inside(volume, side, from), end = distance_inside(volume, side, to);
        if (start >= 0)
            memcpy(kept[left++], from, sizeof *kept);
        if ((start >= 0) == (end >= 0))
            continue;
        for (int c = 0; c < 4; c++)
            kept[left][c] = from[c] + (to[c] - from[c]) * start / (start - end);
        left++;
    }
    /* Rounding can make a sliver seem to cross a side more than twice. */
    left = MIN(left, MOST_CLIPPED_CORNERS);
    memcpy(polygon, kept, left * sizeof *kept);
    return left;
}

int primitive_to_window(const struct view_volume *volume, float (*corners)[4], int count,
                        double window[MOST_CLIPPED_CORNERS][2])
{
    double polygon[MOST_CLIPPED_CORNERS][4] = {{0}};
    if (!primitive_is_finite(corners, count))
        return 0;
    for (int i = 0; i < count * 4; i++)
        polygon[i / 4][i % 4] = corners[i / 4][i % 4];
    for (enum view_side side = 0; side < SIDE_COUNT; side++)
        count = clip_to_side(volume, side, polygon, count);
    int left = 0;
    for (int i = 0; i < count; i++) {
        if (!(polygon[i][3] > 0))
            continue;
        for (int c = 0; c < 2; c++) {
            double normalized = polygon[i][c] / polygon[i][3] * (c && volume->is_upside_down ? -1 : 1);
            window[left][c] = volume->viewport[c] + (normalized + 1) / 2 * volume->viewport[2 + c];
        }
        left++;
    }
    return left;
}
