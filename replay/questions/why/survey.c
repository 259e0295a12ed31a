/* `why` without a draw: lists the draws that add nothing to a picture, from one replay and the graph of reads and
 * writes.
 *
 *   draw_count, explanation
 *   draws[]   {draw, call, reason, explanation, conclusive}
 *
 * It compares no pictures, so where it is unsure it does not list a draw. */

#include "replay/questions/why/inquiry.h"
#include "replay/questions/why/primitives.h"
#include "replay/questions/why/reach.h"

struct verdict {
    enum reason reason; /* unknown while the draw may show */
    const char *explanation;
    bool in_doubt;
    bool is_skipped, has_color_buffer;
};

struct survey {
    struct trial_set trials;
    struct verdict *verdicts; /* for each draw */
    bool *idle;               /* for each event */
    bool lacks_counts;
};

static const char *const test_explanations[TEST_COUNT] = {
    [TEST_CLIP_DISTANCES] = "Its clip distances remove all of it.",
    [TEST_CULL] = "Every triangle in view is culled.",
    [TEST_CONDITION] = "Conditional rendering drops it.",
    [TEST_RASTERIZER_DISCARD] = "GL_RASTERIZER_DISCARD is on.",
    [TEST_SCISSOR] = "It lies outside the scissor box.",
    [TEST_DISCARD] = "Its shader discards every fragment.",
    [TEST_SAMPLE_MASKS] = "Its coverage masks leave no sample.",
    [TEST_STENCIL] = "Every fragment fails the stencil test.",
    [TEST_DEPTH] = "Every fragment fails the depth test.",
};

static void judge_geometry(struct replay *replay, bool skips_positions, struct verdict *verdict)
{
    struct primitive_tally tally;
    primitives_tally(replay, replay_record(replay), skips_positions || !replay_gl(replay)->can.transform_feedback,
                     &tally);
    verdict->reason = tally.reason;
    verdict->in_doubt = !tally.is_known || tally.is_partial;
    verdict->explanation = !tally.is_known ? "It covers no pixel, and is either clipped or degenerate."
                           : !tally.total  ? "It has no primitive."
                           : tally.outside
                               ? "It lies outside the view."
                               : "Its primitives are too small to cover a pixel, or have no valid position.";
}

static bool blends_to_nothing(const struct gl_dispatch *gl)
{
    return gl->IsEnabled(GL_BLEND) && gl_integer(gl, GL_BLEND_EQUATION_RGB) == GL_FUNC_ADD &&
           gl_integer(gl, GL_BLEND_SRC_RGB) == GL_ZERO && gl_integer(gl, GL_BLEND_DST_RGB) == GL_ONE &&
           gl_integer(gl, GL_BLEND_EQUATION_ALPHA) == GL_FUNC_ADD && gl_integer(gl, GL_BLEND_SRC_ALPHA) == GL_ZERO &&
           gl_integer(gl, GL_BLEND_DST_ALPHA) == GL_ONE;
}

static int count_writes(const struct usage_event *event)
{
    int count = 0;
    event_for_each_use(use, event)
        count += (use->access & USE_WRITES) != 0;
    return count;
}

static bool try_draw(struct survey *survey, const struct usage_event *event, struct verdict *verdict,
                     struct error *error)
{
    const struct usage *usage = survey->trials.usage;
    const struct gl_dispatch *gl = replay_gl(survey->trials.replay);
    struct trial trial;
    /* A trial would repeat these effects, or lose them. */
    if (event_use(event, STORE_ROLES | ROLE_BIT(FEEDBACK) | ROLE_BIT(QUERY), USE_WRITES))
        return true;
    if (!gl->can.occlusion_queries)
        return survey->lacks_counts = true;
    if (!trial_begin_here(&trial, &survey->trials, event->call, error))
        return false;
    enum fragment_test loss = trial_first_loss(&trial);
    trial_end(&trial);
    const struct use *color = event_target(event, GL_COLOR, USE_WRITES);
    if (loss == TEST_RASTER) {
        bool must_not_interrupt =
            trial.condition || (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE));
        judge_geometry(trial.replay, must_not_interrupt, verdict);
    } else if (loss != TEST_COUNT) {
        *verdict = (struct verdict){.reason = fragment_test_reason(loss), .explanation = test_explanations[loss]};
    } else if (color && color->slot == 0 && count_writes(event) == 1 && blends_to_nothing(gl)) {
        *verdict = (struct verdict){.reason = REASON_BLEND, .explanation = "Its blend factors keep what is there."};
    }
    verdict->has_color_buffer = !color && has_color_buffer(trial.replay, trial.target);
    verdict->in_doubt |= verdict->reason && trial.failed;
    survey->idle[event - usage->events.items] =
        verdict->reason && !(loss >= TEST_STENCIL && event_target(event, GL_STENCIL, USE_WRITES));
    return true;
}

static bool look_at_draw(struct survey *survey, struct verdict *verdict, struct error *error)
{
    struct replay *replay = survey->trials.replay;
    const struct record *record = replay_record(replay);
    const struct usage_event *event = usage_of_call(survey->trials.usage, replay_calls_done(replay));
    verdict->is_skipped =
        (record->flags & RECORD_REPLACED) || (gl_call_command(&record->call)->flags & COMMAND_UNSUPPORTED);
    if (verdict->is_skipped || !(verdict->reason = refusal_reason(replay, record)))
        return verdict->is_skipped || !event || try_draw(survey, event, verdict, error);
    verdict->explanation = record->error == GL_INVALID_FRAMEBUFFER_OPERATION ? "Its framebuffer is incomplete."
                           : record->error                                   ? "It raised an error."
                                                                             : "No program is in use.";
    if (event)
        survey->idle[event - survey->trials.usage->events.items] = true;
    return true;
}

static bool run(struct survey *survey, struct error *error)
{
    struct replay *replay = survey->trials.replay;
    struct verdict *next = survey->verdicts;
    const struct record *record;
    enum step_result result;
    if (!replay_restart(replay, error))
        return false;
    while ((result = replay_peek(replay, &record, error)) == STEP_DONE)
        if ((record_is_draw(record) && !look_at_draw(survey, next++, error)) || replay_step(replay, error) != STEP_DONE)
            return false;
    return result == STEP_AT_END;
}

/* Finds the reason for a draw whose writes lead to no picture. */
static struct verdict judge_by_graph(const struct survey *survey, const struct usage_event *event)
{
    bool is_masked = survey->verdicts[event->draw].has_color_buffer || event_target(event, GL_COLOR, 0);
    const struct use *color = event_target(event, GL_COLOR, USE_WRITES);
    const struct use *write = color ?: event_use(event, UINT32_MAX, USE_WRITES);
    if (write && write->role == USE_FEEDBACK)
        return (struct verdict){REASON_RASTERIZER_DISCARD, "Nothing visible uses its transform feedback.",
                                .in_doubt = !capture_goes_on(replay_capture(survey->trials.replay), event)};
    if (!write || (!color && is_masked))
        return (struct verdict){REASON_COLOR_MASK, "It writes no colour, and nothing else that is used.",
                                .in_doubt = survey->lacks_counts};
    struct later_uses after = later_uses_of(write);
    if (after.is_overwritten)
        return (struct verdict){REASON_OVERDRAWN, "Its target is cleared or replaced before anything reads it.",
                                .in_doubt = survey->lacks_counts};
    return (struct verdict){REASON_NEVER_PRESENTED, "Nothing that shows in the capture reads its target.",
                            .in_doubt = !after.end && !capture_goes_on(replay_capture(survey->trials.replay), event)};
}

static void list_verdicts(const struct survey *survey, const struct capture_file *capture, cJSON *draws)
{
    const struct usage *usage = survey->trials.usage;
    AUTO_FREE uint8_t *reach = reach_find(usage, capture, survey->idle);
    for (size_t draw = 0; draw < capture->index.draw_calls.count; draw++) {
        uint64_t call = capture->index.draw_calls.items[draw];
        const struct usage_event *event = usage_of_call(usage, call);
        struct verdict verdict = survey->verdicts[draw];
        if (verdict.is_skipped || (event && reach[event - usage->events.items]) || (!event && !verdict.reason))
            continue;
        if (!verdict.reason)
            verdict = judge_by_graph(survey, event);
        cJSON *item = json_add_item(draws);
        json_add_call(item, capture, call);
        json_add_text(item, "reason", reason_names[verdict.reason]);
        json_add_text(item, "explanation", verdict.explanation);
        cJSON_AddBoolToObject(item, "conclusive", !verdict.in_doubt);
    }
}

bool survey_draws(struct inspector *inspector, cJSON *answer, struct error *error)
{
    size_t count = inspector->capture->index.draw_calls.count;
    struct survey survey = {0};
    json_add_count(answer, "draw_count", count);
    cJSON *draws = cJSON_AddArrayToObject(answer, "draws");
    if (!count) {
        json_add_text(answer, "explanation", "The capture has no draws.");
        return true;
    }
    if (!trial_set_open(&survey.trials, inspector, error))
        return false;
    survey.verdicts = memory_zeroed(count * sizeof *survey.verdicts);
    survey.idle = memory_zeroed(survey.trials.usage->events.count + 1);
    bool done = run(&survey, error);
    if (done)
        list_verdicts(&survey, inspector->capture, draws);
    json_add_text(
        answer, "explanation",
        survey.lacks_counts
            ? "This driver has no occlusion queries, so draws whose fragments are all stopped are not listed; "
              "ask about one with --draw N."
            : "A draw is not listed if later draws cover it, if its alpha hides it, or if it writes only depth; ask "
              "about one with "
              "--draw N.");
    trial_set_close(&survey.trials);
    free(survey.verdicts);
    free(survey.idle);
    return done;
}
