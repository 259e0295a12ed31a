/* ES has no polygon mode, so the edges are drawn here from the vertices' positions. Where the driver cannot give
 * those, each triangle is drawn again as a loop of lines. */
#include <math.h>

#include "common/gl/draw.h"
#include "replay/questions/mesh/clip.h"
#include "replay/questions/overlay/marks.h"
#include "replay/questions/trial/geometry.h"

/* The pixel that a coordinate lies in. The viewport's far border belongs to its last pixel. */
static int pixel_of(const struct view_volume *volume, int axis, double coordinate)
{
    return (int)floor(
        fmax(volume->viewport[axis], fmin(coordinate, volume->viewport[axis] + volume->viewport[2 + axis] - 0.5)));
}

static void mark_line(struct coverage *marks, const struct view_volume *volume, const double from[2],
                      const double to[2])
{
    int steps = (int)ceil(fmax(fabs(to[0] - from[0]), fabs(to[1] - from[1])));
    for (int i = 0; i <= steps; i++) {
        double along = steps ? (double)i / steps : 0;
        int x = pixel_of(volume, 0, from[0] + (to[0] - from[0]) * along);
        int y = pixel_of(volume, 1, from[1] + (to[1] - from[1]) * along);
        if (x >= 0 && y >= 0 && x < marks->width && y < marks->height)
            marks->counts[(size_t)y * marks->width + x] = 1;
    }
}

static void mark_edges(struct coverage *marks, const struct view_volume *volume, const struct clip_mesh *mesh)
{
    for (size_t i = 0; i < mesh->primitives * mesh->corners; i++) {
        float edge[2][4];
        double window[MOST_CLIPPED_CORNERS][2];
        memcpy(edge[0], mesh->positions[i], sizeof *edge);
        memcpy(edge[1], mesh->positions[(i + 1) % mesh->corners ? i + 1 : i + 1 - mesh->corners], sizeof *edge);
        int count = primitive_to_window(volume, edge, 2, window);
        for (int corner = 0; corner < count; corner++)
            if (corner + 1 < count || count == 1)
                mark_line(marks, volume, window[corner], window[(corner + 1) % count]);
    }
}

/* A fan's triangles do not have their vertices in a row, so it gets its outline only. */
static bool draw_loops(struct trial *trial, bool *approximate, struct error *error)
{
    const struct record *draw = trial->record;
    struct record loop = *draw;
    union gl_value *args = loop.call.args;
    GLenum mode = args[0].u;
    int64_t vertices = gl_call_get(&loop.call, ROLE_COUNT, 0), step = mode == GL_TRIANGLES ? 3 : 1;
    int indices = gl_call_find(&loop.call, ROLE_INDICES), first = gl_call_find(&loop.call, ROLE_FIRST);
    bool is_single = gl_call_find(&loop.call, ROLE_DRAW_COUNT) < 0 && (indices >= 0 || first >= 0), done = true;
    bool splits = is_single && (mode == GL_TRIANGLES || mode == GL_TRIANGLE_STRIP);
    if (mode >= GL_TRIANGLES && mode <= GL_TRIANGLE_FAN)
        args[0].u = GL_LINE_LOOP;
    *approximate |= !splits && mode >= GL_TRIANGLES;
    trial->record = &loop;
    if (!splits)
        done = canvas_draw(trial, TEST_RASTER, approximate, error);
    for (int64_t at = 0; splits && done && at + 3 <= vertices; at += step) {
        args[gl_call_find(&loop.call, ROLE_COUNT)].i = 3;
        done = canvas_draw(trial, TEST_RASTER, approximate, error);
        if (indices >= 0)
            args[indices].u += step * index_size(gl_call_get(&loop.call, ROLE_TYPE, 0));
        else
            args[first].i += step;
    }
    trial->record = draw;
    return done;
}

static bool mark_by_drawing(struct marking *marking, struct error *error)
{
    struct trial trial;
    struct coverage *marks = &marking->marks;
    if (!trial_begin(&trial, &marking->trials, marking->call, error) || !canvas_clear(&trial, error))
        return false;
    trial.gl->LineWidth(1);
    if (!draw_loops(&trial, &marks->approximate, error) || !canvas_read(&trial, marks, error))
        return false;
    for (size_t i = 0; i < (size_t)marks->width * marks->height; i++)
        marks->counts[i] = marks->counts[i] > 0;
    return true;
}

bool mark_wireframe(struct marking *marking, struct error *error)
{
    struct replay *replay = marking->trials.replay;
    const struct record *record = replay_seek_before_call(replay, marking->call, error);
    struct target target;
    AUTO(clip_mesh_finish) struct clip_mesh mesh = {0};
    if (!record || !target_find(replay, &target, error))
        return false;
    struct extent size = target_extent(replay, target);
    struct view_volume volume = view_volume_get(replay_gl(replay));
    bool has_mesh = clip_mesh_get(replay, record, &mesh, error);
    if (has_mesh) {
        marking->marks = (struct coverage){size.width, size.height, memory_zeroed((size_t)size.width * size.height),
                                           .approximate = mesh.cut_short};
        mark_edges(&marking->marks, &volume, &mesh);
    }
    return has_mesh || (!replay_gl(replay)->can.transform_feedback && mark_by_drawing(marking, error));
}
