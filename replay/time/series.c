#include "replay/time/series.h"

#include <math.h>

#include "common/base/clock.h"
#include "replay/session.h"

enum { FEWEST_STEADY_RUNS = 4 };
#define STEADY_SHARE 0.05
#define CALL_NOISE_MS 0.01
#define CLEARLY_MISSED_MS 0.5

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
        gl->version >= 30 && gl->IsEnabled(GL_RASTERIZER_DISCARD) ? "rasterizer discard" : NULL,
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
                               replay->calls_done,
                               frame,
                               record->context,
                               .pass = outline_pass_of(outline, replay->calls_done),
                               .is_draw = record_is_draw(record),
                               .skipped = record_is_skipped(record)};
    struct record_programs programs = record_programs(replay, record);
    if (programs.count)
        timed.program = programs.objects[programs.count - 1]->captured_name;
    if (timed.is_draw)
        timed.state = state_in_words(&replay->gl);
    if (gl_call_command(&record->call)->flags & COMMAND_RENDERS) {
        const struct replay_object *framebuffer =
            object_named(replay->current, OBJECT_FRAMEBUFFER, gl_integer(&replay->gl, GL_FRAMEBUFFER_BINDING));
        timed.framebuffer = framebuffer ? framebuffer->captured_name : 0;
        timed.surface = framebuffer ? 0 : replay->current->draw;
    }
    return timed;
}

static bool run_apart(struct series *series, struct stopwatch *stopwatch, struct error *error)
{
    struct replay *replay = stopwatch->replay;
    const struct record *record;
    enum step_result result = STEP_DONE;
    uint64_t frame = replay->capture->first_frame;
    replay_end_loop(replay);
    if (!replay_rewind(replay, error))
        return false;
    while (replay->calls_done <= series->range.last && (result = replay_peek(replay, &record, error)) == STEP_DONE) {
        frame += record->call.id == CMD_glspyFrameEnd;
        if (replay->calls_done < series->range.first || !record->context || !call_is_timed(record)) {
            if (replay_step(replay, &record, error) != STEP_DONE)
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
    const struct record *record;
    enum step_result result = STEP_DONE;
    while (replay->calls_done < calls && result == STEP_DONE)
        result = replay_step(replay, &record, error);
    replay_finish(replay);
    return result != STEP_FAILED;
}

/* In the contexts of run_apart, where all has been compiled. */
static bool run_together(struct series *series, struct replay *replay, struct error *error)
{
    if (!replay_rewind(replay, error))
        return false;
    const struct timed_call *end = series->calls.items + series->calls.count;
    for (const struct timed_call *first = series->calls.items, *last; first && first < end; first = last + 1) {
        for (last = first; last + 1 < end && first->pass && last[1].pass == first->pass; last++)
            *array_add(&series->together_ms) = 0;
        if (!run_until(replay, first->call, error))
            return false;
        int64_t start = clock_now_ns();
        if (!run_until(replay, last->call + 1, error))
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

static struct reading reading_at(const struct series *series, size_t call, size_t run)
{
    return series->readings.items[run * series->calls.count + call];
}

bool series_timer_is_true(const struct series *series)
{
    for (size_t call = 0; call < series->calls.count; call++) {
        bool agreed = false;
        for (size_t run = 0; run < series->runs; run++) {
            struct reading reading = reading_at(series, call, run);
            double wall_ms = reading.wall_ms - series->round_trip.wall_ms;
            if (reading.timer_ms < 0)
                return false;
            agreed |= wall_ms - reading.timer_ms < fmax(CLEARLY_MISSED_MS, wall_ms / 4);
        }
        if (!agreed)
            return false;
    }
    return true;
}

double series_ms(const struct series *series, size_t call, size_t run)
{
    struct reading reading = reading_at(series, call, run);
    return fmax(0, series->by_timer ? reading.timer_ms - series->round_trip.timer_ms
                                    : reading.wall_ms - series->round_trip.wall_ms);
}

static int compare_samples(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

struct cost cost_of(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    size_t quarter = (count - 1) / 4;
    return (struct cost){samples[quarter], samples[count - 1 - quarter] - samples[quarter], samples[0],
                         samples[count - 1]};
}

static struct cost cost_in_runs(const struct series *series, size_t call, size_t first, size_t step)
{
    double *samples = memory_zeroed(series->runs * sizeof *samples);
    size_t count = 0;
    for (size_t run = first; run < series->runs; run += step)
        samples[count++] = series_ms(series, call, run);
    struct cost cost = cost_of(samples, count);
    free(samples);
    return cost;
}

struct cost series_cost(const struct series *series, size_t call)
{
    return cost_in_runs(series, call, 0, 1);
}

double series_together_ms(const struct series *series, size_t call)
{
    double *samples = memory_zeroed(series->runs * sizeof *samples);
    for (size_t run = 0; run < series->runs; run++)
        samples[run] = series->together_ms.items[run * series->calls.count + call];
    double ms = cost_of(samples, series->runs).ms;
    free(samples);
    return fmax(0, ms - series->round_trip.wall_ms);
}

bool series_is_steady(const struct series *series)
{
    double total = 0, disagreement = 0;
    if (series->runs < FEWEST_STEADY_RUNS)
        return false;
    for (size_t call = 0; call < series->calls.count; call++) {
        double even = cost_in_runs(series, call, 0, 2).ms, odd = cost_in_runs(series, call, 1, 2).ms;
        total += (even + odd) / 2;
        disagreement += fmax(0, fabs(even - odd) - CALL_NOISE_MS);
    }
    return disagreement <= total * STEADY_SHARE;
}
