#include "replay/questions/why/primitives.h"

#include <math.h>

#include "replay/engine/elements.h"
#include "replay/engine/replay.h"

/* Whether it has no area or length as seen from the eye, which is so if its corners' x, y and w are dependent. */
static bool is_flat(float (*corners)[4], int count)
{
    const float *a = corners[0], *b = corners[count > 1], *c = corners[count - 1];
    double cross[3] = {(double)a[1] * b[3] - (double)a[3] * b[1], (double)a[3] * b[0] - (double)a[0] * b[3],
                       (double)a[0] * b[1] - (double)a[1] * b[0]};
    if (count == 1)
        return a[0] == 0 && a[1] == 0 && a[3] == 0;
    if (count == 2)
        return cross[0] == 0 && cross[1] == 0 && cross[2] == 0;
    double terms[3] = {cross[0] * c[0], cross[1] * c[1], cross[2] * c[3]};
    return fabs(terms[0] + terms[1] + terms[2]) <= 1e-15 * (fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2]));
}

/* Whether what is left of it after clipping lies on the target, and not just on the edge of the view. */
static bool is_in_view(const struct view_volume *volume, struct extent size, float (*corners)[4], int count)
{
    double window[MOST_CLIPPED_CORNERS][2];
    int left = primitive_to_window(volume, corners, count, window);
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY, start = volume->viewport[axis];
        for (int i = 0; i < left; i++) {
            low = fmin(low, window[i][axis]);
            high = fmax(high, window[i][axis]);
        }
        if (high <= fmax(start, 0) || low >= fmin(start + volume->viewport[2 + axis], axis ? size.height : size.width))
            return false;
    }
    return true;
}

static void note_sides(struct primitive_tally *tally, float (*corners)[4], int count)
{
    int behind = 0, beyond[SIDE_COUNT] = {0};
    for (int i = 0; i < count; i++) {
        const double corner[4] = {corners[i][0], corners[i][1], corners[i][2], corners[i][3]};
        behind += corner[3] <= 0;
        for (enum view_side side = 0; side < SIDE_COUNT; side++)
            beyond[side] += distance_inside(&tally->volume, side, corner) <= 0;
    }
    tally->behind += behind == count;
    for (enum view_side side = 0; side < SIDE_COUNT && behind < count; side++)
        tally->beyond[side] += beyond[side] == count;
}

static void sort_primitives(struct primitive_tally *tally, const struct clip_mesh *mesh, struct extent size)
{
    tally->total = mesh->primitives;
    tally->corners = mesh->corners;
    tally->is_partial = mesh->cut_short;
    for (size_t i = 0; i < mesh->primitives; i++) {
        float(*corners)[4] = mesh->positions + i * mesh->corners;
        uint64_t *kind = !primitive_is_finite(corners, mesh->corners) ? &tally->invalid
                         : is_flat(corners, mesh->corners)            ? &tally->flat
                         : !tally->viewport_misses && is_in_view(&tally->volume, size, corners, mesh->corners)
                             ? &tally->tiny
                             : &tally->outside;
        if (i == 0 || (kind == &tally->outside && !tally->outside))
            memcpy(tally->example, corners, sizeof tally->example);
        if (kind == &tally->outside)
            note_sides(tally, corners, mesh->corners);
        ++*kind;
    }
}

/* Returns false if the draw's indices are not known. */
static bool count_submitted(struct replay *replay, const struct record *draw, struct primitive_tally *tally)
{
    AUTO(elements_finish) struct draw_elements elements = {0};
    bool is_known = elements_read(replay, draw, &elements, &tally->cause);
    array_for_each(part, &elements.parts) {
        tally->elements += part->count;
        tally->instances += part->instances;
    }
    tally->submitted = is_known ? elements_count_primitives(&elements) : 0;
    tally->is_partial = elements.lacks_indices;
    return is_known;
}

void primitives_tally(struct replay *replay, const struct record *draw, bool skips_positions,
                      struct primitive_tally *tally)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct target target;
    AUTO(clip_mesh_finish) struct clip_mesh mesh = {0};
    *tally = (struct primitive_tally){.reason = REASON_CLIPPED, .volume = view_volume_get(gl)};
    if (!target_find(replay, &target, &tally->cause) || !count_submitted(replay, draw, tally))
        return;
    struct extent size = target_extent(replay, target);
    const GLfloat *box = tally->volume.viewport;
    tally->viewport_misses = fmaxf(box[0], 0) >= fminf(box[0] + box[2], (float)size.width) ||
                             fmaxf(box[1], 0) >= fminf(box[1] + box[3], (float)size.height);
    tally->is_known = !tally->submitted;
    if (tally->submitted && !skips_positions)
        tally->is_known =
            (gl->can.transform_feedback ? clip_mesh_get : clip_mesh_by_points)(replay, draw, &mesh, &tally->cause);
    if (tally->submitted && tally->is_known)
        sort_primitives(tally, &mesh, size);
    if (tally->is_known && !tally->outside)
        tally->reason = tally->total ? REASON_DEGENERATE : REASON_EMPTY;
}
