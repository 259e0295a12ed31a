#include "replay/questions/why/trail.h"

#include "common/format/file.h"
#include "replay/questions/trial/snapshot.h"

enum { MOST_KEPT_BYTES = 256 << 20, NUDGE_UNITS = 8 };

static void nudge_depth(struct state_undo *undo)
{
    const struct gl_dispatch *gl = undo->gl;
    GLenum function = gl_integer(gl, GL_DEPTH_FUNC);
    GLfloat factor = 0, units = 0;
    if (gl->IsEnabled(GL_POLYGON_OFFSET_FILL)) {
        gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &factor);
        gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &units);
    }
    STATE_CHANGE(undo, Enable, GL_POLYGON_OFFSET_FILL);
    STATE_CHANGE(undo, PolygonOffset, factor,
                 units + (function == GL_GREATER || function == GL_GEQUAL ? NUDGE_UNITS : -NUDGE_UNITS));
}

static void invert_stencil(struct state_undo *undo)
{
    for (int face = 0; face < 2; face++) {
        const GLenum *pnames = setting_find(face ? GL_STENCIL_BACK_FAIL : GL_STENCIL_FAIL)->pnames;
        GLenum operations[3];
        for (int i = 0; i < 3; i++)
            operations[i] = gl_integer(undo->gl, pnames[i]) == GL_KEEP ? GL_KEEP : GL_INVERT;
        STATE_CHANGE(undo, StencilOpSeparate, face ? GL_BACK : GL_FRONT, operations[0], operations[1], operations[2]);
    }
}

/* An extra draw writes the other colours. The real draw then does the rest, since transform feedback needs its program.
 */
static void repaint(struct trail *trail, enum paint paint, struct state_undo *for_real_draw)
{
    struct replay *replay = trail->trials->replay;
    struct trial trial = {trail->trials, replay, replay_gl(replay), replay_record(replay), .event = trail->draw};
    struct state_undo undo = {.gl = trial.gl};
    STATE_CHANGE(&undo, PauseTransformFeedback);
    trial_mask_depth_stencil(&undo);
    bool is_painted = trial_draw(&trial, paint);
    state_undo(&undo);
    if (is_painted)
        STATE_CHANGE(for_real_draw, ColorMask, false, false, false, false);
}

/* Goes to just after the draw. The replay is invalidated then, so go on with replay_step: a seek would restart it. */
static bool run_altered(struct trail *trail, struct alteration alteration, struct error *error)
{
    struct replay *replay = trail->trials->replay;
    struct state_undo undo = {.gl = replay_gl(replay)};
    const struct record *record = replay_seek_before_call(replay, trail->draw->call, error);
    if (!record)
        return false;
    if (alteration.paint != PAINT_OWN)
        repaint(trail, alteration.paint, &undo);
    if (alteration.nudges_depth)
        nudge_depth(&undo);
    if (alteration.inverts_stencil)
        invert_stencil(&undo);
    if (alteration.writes_depth) {
        STATE_CHANGE(&undo, Enable, GL_DEPTH_TEST);
        STATE_CHANGE(&undo, DepthMask, true);
    }
    bool done = alteration.leaves_out || replay_execute(replay, record, error);
    state_undo(&undo);
    replay_skip(replay);
    return done;
}

static bool run_through(struct replay *replay, const struct usage_event *event, struct error *error)
{
    while (replay_records_done(replay) <= event->record)
        if (replay_step(replay, error) != STEP_DONE)
            return false;
    return true;
}

/* A swap shows the surface, whichever framebuffer is bound. */
static bool read_probe(struct replay *replay, const struct probe *probe, struct pixels *pixels)
{
    struct state_undo undo = {.gl = replay_gl(replay)};
    struct target_picture picture;
    if (probe->event->command == CMD_eglSwapBuffers)
        STATE_CHANGE(&undo, BindFramebuffer, GL_FRAMEBUFFER, 0);
    bool is_read = replay_read_target(replay, (struct buffer_choice){probe->use->aspect, probe->use->slot}, &picture,
                                      &(struct error){0});
    state_undo(&undo);
    *pixels = picture.pixels;
    if (is_read && probe->is_picture && probe->use->aspect == GL_COLOR)
        pixels_drop_alpha(pixels);
    return is_read;
}

bool trail_begin(struct trail *trail, struct trial_set *trials, const struct usage_event *draw, struct error *error)
{
    size_t kept = 0;
    *trail = (struct trail){.trials = trials, .draw = draw};
    trail_plan(trail);
    if (!run_altered(trail, (struct alteration){0}, error))
        return false;
    array_for_each(probe, &trail->probes) {
        if (!run_through(trials->replay, probe->event, error))
            return false;
        if (!(probe->is_read = read_probe(trials->replay, probe, &probe->pixels)))
            continue;
        probe->hash = hash_bytes(probe->pixels.data, pixels_size(&probe->pixels));
        if ((kept += pixels_size(&probe->pixels)) > MOST_KEPT_BYTES && probe->event != draw)
            pixels_finish(&probe->pixels);
    }
    return true;
}

void trail_finish(struct trail *trail)
{
    array_for_each(probe, &trail->probes)
        pixels_finish(&probe->pixels);
    array_finish(&trail->probes);
}

static void compare_probe(struct replay *replay, struct probe *probe)
{
    AUTO(pixels_finish) struct pixels pixels = {0};
    struct coverage changed;
    if (!probe->is_read || !read_probe(replay, probe, &pixels))
        return;
    probe->differs = hash_bytes(pixels.data, pixels_size(&pixels)) != probe->hash;
    if (probe->differs && probe->pixels.data) {
        pixels_compare(&probe->pixels, &pixels, &changed, &probe->rgb);
        probe->count = changed.pixels;
        probe->position = (struct position){changed.x, changed.height - 1 - changed.y};
        coverage_finish(&changed);
    }
}

bool trail_compare(struct trail *trail, struct alteration alteration, const struct probe **shown, struct error *error)
{
    *shown = NULL;
    array_for_each(probe, &trail->probes) {
        probe->differs = false;
        probe->count = probe->rgb = 0;
    }
    if (!run_altered(trail, alteration, error))
        return false;
    array_for_each(probe, &trail->probes) {
        if (!run_through(trail->trials->replay, probe->event, error))
            return false;
        compare_probe(trail->trials->replay, probe);
        if (probe->differs && probe->is_picture) {
            *shown = probe;
            break;
        }
    }
    return true;
}

struct pixel_write {
    const struct use *write;
    struct pixel_values value;
};

typedef ARRAY(struct pixel_write) pixel_write_list;

static bool read_after_write(struct trail *trail, const struct use *write, struct position position,
                             struct pixel_write *pixel_write, struct error *error)
{
    struct replay *replay = trail->trials->replay;
    size_t i = write->aspect - GL_COLOR;
    *pixel_write = (struct pixel_write){.write = write};
    if (!run_through(replay, write->event, error))
        return false;
    pixel_write->value.has[i] =
        pixel_read(replay, (struct buffer_choice){write->aspect, write->slot}, position, pixel_write->value.of[i]);
    return true;
}

/* The writes that change the pixel in the altered run, up to the first that does not depend on the earlier value. */
static bool list_changes(struct trail *trail, const struct probe *from, const struct probe *to,
                         pixel_write_list *changes, struct error *error)
{
    struct pixel_write before, after;
    if (!read_after_write(trail, from->use, from->position, &before, error))
        return false;
    for (const struct use *use = from->use; (use = usage_next(from->use, use)) && use->event <= to->use->event;) {
        if (!use_is_rendering(use) && use_replaces(use, from->use))
            array_add(changes)->write = use;
        if (!use_is_rendering(use) || !(use->access & USE_WRITES))
            continue;
        if (!read_after_write(trail, use, from->position, &after, error))
            return false;
        if (!pixel_values_differ(&before.value, &after.value, use->aspect) && !(use->access & USE_REPLACES))
            continue;
        *array_add(changes) = before = after;
        if (use->aspect != GL_COLOR || !(use->access & USE_READS))
            break;
    }
    return true;
}

bool trail_find_cover(struct trail *trail, struct alteration alteration, const struct probe *from,
                      const struct probe *to, const struct use **cover, struct error *error)
{
    AUTO_FREE pixel_write_list changes = {0};
    bool done = run_altered(trail, alteration, error) && list_changes(trail, from, to, &changes, error) &&
                (changes.count < 2 || run_altered(trail, (struct alteration){0}, error));
    *cover = NULL;
    for (size_t i = 0; done && i < changes.count; i++) {
        struct pixel_write unaltered;
        *cover = changes.items[i].write;
        if (i + 1 == changes.count || !(done = read_after_write(trail, *cover, from->position, &unaltered, error)) ||
            !pixel_values_differ(&unaltered.value, &changes.items[i].value, (*cover)->aspect))
            break;
    }
    return done;
}
