/* The question `time`: what each draw and pass costs the GPU.
 *
 *   method, method_description      "finish", or "timestamps" or "elapsed" where the driver's queries are true
 *   runs, steady, round_trip_ms     the round trip has been taken off each call
 *   total                           a cost, with `draws`
 *   draws[]                         draw, call, frame, name, program, framebuffer or surface, state, pass, and a cost;
 *                                   `skipped` if an edit leaves it out
 *   others[]                        the same for clears, blits, dispatches, copies and mipmaps, with no `draw`
 *   passes[]                        pass, frame, name, first_call, last_call, draws, and a cost
 *   programs[], targets[], states[] name, draws, and a cost, costliest first; program, or framebuffer or surface
 *
 * Labels are `program_label` and `framebuffer_label`, and part of each group's name. The total and each pass also have
 * together_ms (and before_together_ms): the wall-clock time of each pass in one piece, with its calls' CPU time.
 * A pass's allowance_ms has been taken off each of its calls, for being run alone.
 *
 * A cost is gpu_ms, spread_ms, min_ms, max_ms and pct (of the total). With edits, it also has before_ms and
 * before_spread_ms: the same calls as the program made them, in runs that alternate with the edited ones; and
 * `differs`: whether the change is more than the spreads explain. */
#include <inttypes.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "replay/engine/replay.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"
#include "replay/questions/time/tally.h"

enum { MOST_RUNS = 200, FEWEST_RUNS = 2 };
#define DEFAULT_SECONDS 5

struct plan {
    struct range calls;
    uint64_t runs; /* 0: until steady */
    double seconds;
};

static struct range calls_of_frame(const struct capture_file *capture, uint64_t number)
{
    const struct frame_entry *frame = capture->index.frames.items;
    uint64_t first = 0;
    for (uint64_t before = number - capture->first_frame; before > 0; before--)
        first += frame++->calls;
    return (struct range){first, first + frame->calls - 1};
}

static bool parse_plan(struct capture_file *capture, const struct options *options, struct plan *plan,
                       struct error *error)
{
    struct place place;
    *plan = (struct plan){{0, UINT64_MAX}, 0, DEFAULT_SECONDS};
    if (place_call_is_given(options) || options_get(options, "frame")) {
        if (!place_parse(capture, options, &place, error))
            return false;
        plan->calls = place.kind == PLACE_FRAME
                          ? calls_of_frame(capture, place.number)
                          : (struct range){place_call(capture, place), place_call(capture, place)};
    }
    if (options_get(options, "runs") && options_get(options, "seconds"))
        return fail(error, "--runs and --seconds both say when to stop; give one");
    return options_amount(options, "seconds", "seconds", &plan->seconds, error) &&
           options_count(options, "runs", &plan->runs, error) &&
           (plan->runs > 0 || !options_get(options, "runs") ||
            fail(error, "--runs: 0 would measure nothing; give 1 or more"));
}

static bool is_steady(const struct timing *timing)
{
    return series_is_steady(&timing->now) && (!timing->edited || series_is_steady(&timing->before));
}

/* No run is started that would end after the limit, once there are two to compare. */
static bool is_enough(const struct timing *timing, const struct plan *plan, int64_t spent_ns)
{
    size_t runs = timing->now.runs;
    double seconds = (double)spent_ns / NS_PER_SECOND;
    if (plan->runs)
        return runs >= plan->runs;
    return runs >= MOST_RUNS || is_steady(timing) ||
           (runs >= FEWEST_RUNS && seconds + seconds / (double)runs > plan->seconds);
}

static bool run_unedited(struct series *series, struct stopwatch *stopwatch, struct error *error)
{
    struct edit_list *edits = replay_exchange_edits(stopwatch->replay, NULL);
    bool ran = series_run(series, stopwatch, error);
    replay_exchange_edits(stopwatch->replay, edits);
    return ran;
}

static bool measure(struct timing *timing, struct stopwatch *stopwatch, const struct plan *plan, struct error *error)
{
    int64_t start = clock_now_ns();
    do {
        if ((timing->edited && !run_unedited(&timing->before, stopwatch, error)) ||
            !series_run(&timing->now, stopwatch, error))
            return false;
        timing->now.by_timer = timing->before.by_timer = stopwatch->timer != GPU_METHOD_NONE &&
                                                         series_timer_is_true(&timing->now) &&
                                                         series_timer_is_true(&timing->before);
    } while (!is_enough(timing, plan, clock_now_ns() - start));
    return true;
}

static void add_method(cJSON *answer, const struct timing *timing, enum gpu_method timer)
{
    const struct series *series = &timing->now;
    json_add_text(answer, "method", series->by_timer ? gpu_method_names[timer] : "finish");
    json_add_text(answer, "method_description",
                  series->by_timer ? "each call alone between timer queries, which agree with the wall clock"
                  : timer != GPU_METHOD_NONE
                      ? "each call alone, by the wall clock until glFinish; the timer queries missed some of the work"
                      : "each call alone, by the wall clock until glFinish; no timer query encloses a draw on this "
                        "driver");
    json_add_count(answer, "runs", series->runs);
    cJSON_AddBoolToObject(answer, "steady", is_steady(timing));
    json_add_ms(answer, "round_trip_ms", series->by_timer ? series->round_trip.timer_ms : series->round_trip.wall_ms);
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct plan plan;
    struct stopwatch stopwatch = {0};
    const struct outline *outline;
    if (!parse_plan(inspector->capture, &asking->options, &plan, error) || !(outline = outline_get(inspector, error)) ||
        !(stopwatch.replay = inspector_replay(inspector, error)))
        return false;
    struct replay *replay = stopwatch.replay;
    struct timing timing = {.now = {.range = plan.calls, .outline = outline}, .edited = replay_is_edited(replay)};
    timing.before = timing.now;
    bool answered = measure(&timing, &stopwatch, &plan, error) &&
                    (timing.now.calls.count || !options_get(&asking->options, "call") ||
                     fail(error,
                          "call %" PRIu64 " gives the GPU no work of its own; choose a draw, clear, blit, dispatch or "
                          "copy",
                          plan.calls.first));
    stopwatch_finish(&stopwatch);
    replay_end_loop(replay);
    replay_invalidate(replay);
    if (answered) {
        add_method(answer, &timing, stopwatch.timer);
        series_settle(&timing.now);
        series_settle(&timing.before);
        timing_tally(&timing, inspector->capture, answer);
    }
    series_finish(&timing.now);
    series_finish(&timing.before);
    return answered;
}

const struct question time_question = {
    .name = "time",
    .summary = "Measure what each draw and pass costs the GPU",
    .ask = ask,
    .cost = QUESTION_WHOLE_FRAME,
    .options =
        {
            {"draw", 0, "N", "only this draw"},
            {"call", 0, "N", "only this call, such as a clear or a dispatch"},
            {"frame", 0, "N", "only this frame"},
            {"seconds", 0, "S", "stop repeating after S seconds, even if the times still vary (the default: 5)"},
            {"runs", 0, "N", "repeat exactly N times"},
        },
};
