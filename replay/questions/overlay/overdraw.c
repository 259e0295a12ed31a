/* Runs a pass with each draw counted instead of painted. Depth and stencil are written as usual. */
#include "common/json/json.h"
#include "replay/model/outline/outline.h"
#include "replay/questions/overlay/marks.h"

struct overdraw {
    struct trial first; /* which made the canvas */
    bool started, approximate;
};

static bool count_draw(struct trial_set *trials, struct overdraw *overdraw, uint64_t call, struct error *error)
{
    struct trial trial;
    if (!trial_begin_here(&trial, trials, call, error))
        return false;
    bool done = overdraw->started || canvas_clear(&trial, error);
    if (!overdraw->started)
        overdraw->first = trial;
    overdraw->started = true;
    done = done && canvas_draw(&trial, TEST_LAST, &overdraw->approximate, error);
    trial_end(&trial);
    /* Later draws may take their vertices from what this one feeds back. */
    if (done && trial.paused_feedback) {
        AUTO(state_undo) struct state_undo undo = {.gl = trial.gl};
        STATE_CHANGE(&undo, Enable, GL_RASTERIZER_DISCARD);
        done = replay_execute(trials->replay, trial.record, error);
    }
    replay_skip(trials->replay);
    return done;
}

/* A clear or blit must leave the counts alone. */
static bool run_without_color(struct replay *replay, const struct record *record, struct error *error)
{
    struct state_undo undo = {.gl = replay_gl(replay)};
    struct record copy = *record;
    if (gl_call_canonical(&copy.call) == CMD_glBlitFramebuffer)
        copy.call.args[8].u &= ~GL_COLOR_BUFFER_BIT;
    STATE_CHANGE(&undo, ColorMask, false, false, false, false);
    bool done = replay_execute(replay, &copy, error);
    state_undo(&undo);
    replay_skip(replay);
    return done;
}

static bool run_pass(struct trial_set *trials, const struct outline_pass *pass, struct overdraw *overdraw,
                     struct error *error)
{
    struct replay *replay = trials->replay;
    const struct record *record;
    bool going = replay_seek_before_call(replay, pass->first_call, error);
    while (going && replay_calls_done(replay) <= pass->last_call) {
        if (replay_peek(replay, &record, error) != STEP_DONE)
            return false;
        bool renders = (gl_call_command(&record->call)->flags & COMMAND_RENDERS) && !record->error &&
                       !record_is_skipped(record) && record->context == pass->context;
        if (renders && record_is_draw(record) && record_programs(replay, record).count)
            going = count_draw(trials, overdraw, replay_calls_done(replay), error);
        else if (renders && overdraw->started)
            going = run_without_color(replay, record, error);
        else
            going = replay_step(replay, error) == STEP_DONE;
    }
    return going;
}

bool mark_overdraw(struct marking *marking, struct error *error)
{
    const struct outline *outline = outline_get(marking->inspector, error);
    const struct outline_pass *pass = outline ? outline_pass_of(outline, marking->call) : NULL;
    struct coverage *counts = &marking->marks;
    struct overdraw overdraw = {0};
    if (!pass || !run_pass(&marking->trials, pass, &overdraw, error))
        return false;
    counts->approximate = overdraw.approximate;
    if (overdraw.started && !canvas_read(&overdraw.first, counts, error))
        return false;
    counts->approximate |= counts->saturated;
    json_add_count(marking->description, "pass", pass->number);
    json_add_count(marking->description, "draws", pass->draw_count);
    json_add_count(marking->description, "fragments", counts->fragments);
    json_add_count(marking->description, "most", counts->most);
    for (size_t i = 0; i < (size_t)counts->width * counts->height; i++) {
        int count = counts->counts[i];
        counts->counts[i] = count <= 4 ? count : count < 8 ? 5 : count < 16 ? 6 : 7;
    }
    return true;
}
