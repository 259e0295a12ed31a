#include "replay/questions/time/series.h"

#include <math.h>

#include "common/base/clock.h"
#include "replay/engine/replay.h"

static char *state_in_words(const struct gl_dispatch *gl)
{
    bool tests_depth = gl->IsEnabled(GL_DEPTH_TEST);
    GLboolean color[4];
    gl->GetBooleanv(GL_COLOR_WRITEMASK, color);
    const char *const words[] = {
        gl->IsEnabled(GL_BLEND) ? "blended" : "opaque",
        tests_depth ? "depth test" : NULL,
        tests_depth && gl_integer(gl, GL_DEPTH_WRITEMASK) ? "depth write" : NULL,
        gl->IsEnabled(GL_STENCIL_TEST) ? "stencil test" : NULL,
        gl->IsEnabled(GL_CULL_FACE) ? "culling" : NULL,
        gl->IsEnabled(GL_SCISSOR_TEST) ? "scissor" : NULL,
        color[0] || color[1] || color[2] || color[3] ? NULL : "no colour",
        gl_integer(gl, GL_SAMPLES) > 1 ? "multisampled" : NULL,
        feedback_is_running(gl) ? "feedback" : NULL,
        rasterizer_discards(gl) ? "rasterizer discard" : NULL,
    };
    struct bytes text = {0};
    for (size_t i = 0; i < LENGTH(words); i++)
        if (words[i])
            bytes_printf(&text, "%s%s", i ? ", " : "", words[i]);
    return bytes_text(&text);
}

static struct timed_call describe(struct replay *replay, const struct outline *outline, const struct record *record,
                                  uint64_t frame)
{
    struct timed_call timed = {record->call.id,
                               replay_calls_done(replay),
                               frame,
                               record->context,
                               .pass = outline_pass_of(outline, replay_calls_done(replay)),
                               .is_draw = record_is_draw(record),
                               .skipped = record_is_skipped(record)};
    struct record_programs programs = record_programs(replay, record);
    if (programs.count)
        timed.program = programs.objects[programs.count - 1]->entity.name;
    if (timed.is_draw)
        timed.state = state_in_words(replay_gl(replay));
    if (gl_call_command(&record->call)->flags & COMMAND_RENDERS) {
        const struct replay_object *framebuffer =
            replay_object(replay, OBJECT_FRAMEBUFFER, gl_integer(replay_gl(replay), GL_FRAMEBUFFER_BINDING));
        timed.framebuffer = framebuffer ? framebuffer->entity.name : 0;
        timed.surface = framebuffer ? 0 : replay_draw_surface(replay);
    }
    return timed;
}

static bool run_apart(struct series *series, struct stopwatch *stopwatch, struct error *error)
{
    struct replay *replay = stopwatch->replay;
    const struct record *record;
    enum step_result result = STEP_DONE;
    uint64_t frame = replay_capture(replay)->first_frame;
    replay_end_loop(replay);
    if (!replay_rewind(replay, error))
        return false;
    while (replay_calls_done(replay) <= series->range.last &&
           (result = replay_peek(replay, &record, error)) == STEP_DONE) {
        frame += record->call.id == CMD_glspyFrameEnd;
        if (replay_calls_done(replay) < series->range.first || !record->context || !call_is_timed(record)) {
            if (replay_step(replay, error) != STEP_DONE)
                return false;
            continue;
        }
        if (series->runs == 0)
            *array_add(&series->calls) = describe(replay, series->outline, record, frame);
        if (!stopwatch_step(stopwatch, record, array_add(&series->readings), error))
            return false;
    }
    return result != STEP_FAILED;
}

static bool run_until(struct replay *replay, uint64_t calls, struct error *error)
{
    enum step_result result = STEP_DONE;
    while (replay_calls_done(replay) < calls && result == STEP_DONE)
        result = replay_step(replay, error);
    replay_finish(replay);
    return result != STEP_FAILED;
}

size_t series_last_of_pass(const struct series *series, size_t call)
{
    const struct timed_call *calls = series->calls.items;
    while (call + 1 < series->calls.count && calls[call].pass && calls[call + 1].pass == calls[call].pass)
        call++;
    return call;
}

/* In the contexts of run_apart, where all has been compiled. */
static bool run_together(struct series *series, struct replay *replay, struct error *error)
{
    if (!replay_rewind(replay, error))
        return false;
    for (size_t first = 0, last; first < series->calls.count; first = last + 1) {
        last = series_last_of_pass(series, first);
        for (size_t call = first; call < last; call++)
            *array_add(&series->together_ms) = 0;
        if (!run_until(replay, series->calls.items[first].call, error))
            return false;
        int64_t start = clock_now_ns();
        if (!run_until(replay, series->calls.items[last].call + 1, error))
            return false;
        *array_add(&series->together_ms) = ns_to_ms(clock_now_ns() - start);
    }
    return true;
}

bool series_run(struct series *series, struct stopwatch *stopwatch, struct error *error)
{
    if (!run_apart(series, stopwatch, error) || !run_together(series, stopwatch->replay, error))
        return false;
    struct reading trip = stopwatch_round_trip(stopwatch), *least = &series->round_trip;
    *least = series->runs++ ? (struct reading){fmin(least->wall_ms, trip.wall_ms), fmin(least->timer_ms, trip.timer_ms)}
                            : trip;
    return true;
}

void series_finish(struct series *series)
{
    array_for_each(call, &series->calls)
        free(call->state);
    array_finish(&series->calls);
    array_finish(&series->readings);
    array_finish(&series->together_ms);
}
