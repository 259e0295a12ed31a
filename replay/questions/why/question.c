/* `why`: the first stage at which a draw is lost. Without a draw, see survey.c.
 *
 *   draw, call, reason, explanation
 *   conclusive      false if the explanation names something that could not be established
 *   fix             {advice, call}; the call is null if it lies before the capture, or is missing
 *   calls[]         the draw and each call that is named: {call, draw, text}
 *   fragments       how many reach the stage that stops them
 *   later_reasons[] the stages after it that would stop them all too
 *   pixels          how many of the picture's change when the draw is left out
 *   pixel           {x, y, and call or frame}: options of `pixel` that show the finding
 *   route[]         each image that the draw's effect was seen in: {object, buffer, call, draw, pixels} */
#include <inttypes.h>

#include "replay/questions/place.h"
#include "replay/questions/why/inquiry.h"

/* What a draw can leave behind although none of its samples passes. */
static bool acts_without_samples(const struct inquiry *inquiry, enum fragment_test loss)
{
    return event_use(inquiry->event, STORE_ROLES | ROLE_BIT(FEEDBACK), USE_WRITES) ||
           (loss >= TEST_STENCIL && event_target(inquiry->event, GL_STENCIL, USE_WRITES));
}

static bool judge(struct inquiry *inquiry, struct error *error)
{
    struct replay *replay = inquiry->replay;
    const struct record *record = replay_seek_before_call(replay, inquiry->call, error);
    struct trial trial;
    if (!record)
        return false;
    if (record_is_skipped(record))
        return fail(error, "--skip leaves that draw out; ask without it");
    if ((record->flags & RECORD_REPLACED) || (gl_call_command(&record->call)->flags & COMMAND_UNSUPPORTED))
        return fail(error, "%s is left out of the replay, so nothing can be tried on it",
                    gl_call_command(&record->call)->name);
    if ((inquiry->reason = refusal_reason(replay, record))) {
        explain_refusal(inquiry, record);
        return true;
    }
    incomplete_textures_find(replay, &inquiry->incomplete);
    if (!trial_begin_here(&trial, &inquiry->trials, inquiry->call, error))
        return false;
    enum fragment_test loss = trial_first_loss(&trial);
    /* Vertices that are only fed back need no position. */
    if (trial.paused_feedback && trial_has_test(&trial, TEST_RASTERIZER_DISCARD))
        loss = TEST_RASTERIZER_DISCARD;
    trial_end(&trial);
    bool may_show = loss == TEST_COUNT || trial.failed || acts_without_samples(inquiry, loss);
    if (!(may_show && inquiry->event ? judge_fate(inquiry, loss, error) : explain_loss(inquiry, loss, error)))
        return false;
    if (trial.failed && inquiry->reason != REASON_VISIBLE)
        doubt(inquiry, "its fragment shader could not be replaced%s, so that shader may be what discards the fragments",
              trial.has_source ? "" : " because its source is not known");
    return explain_sampling(inquiry, error);
}

/* A call that failed on the way to the draw has often left it with other state than the program meant. */
static bool walk_to_draw(struct inquiry *inquiry, int64_t *failed_call, GLenum *failure, struct error *error)
{
    struct walk *walk = &inquiry->walk;
    if (!walk_start(walk, inquiry->inspector->capture, error))
        return false;
    for (uint64_t call = 0; call < inquiry->call; call++) {
        if (!walk_to(walk, call, error))
            return false;
        if (walk->record.error || record_is_draw(&walk->record)) {
            *failed_call = record_is_draw(&walk->record) ? NO_CALL : (int64_t)call;
            *failure = walk->record.error;
        }
    }
    return walk_to(walk, inquiry->call, error) &&
           (walk->history.current || fail(error, "no context is current at that draw; capture again"));
}

static bool inquire(struct inquiry *inquiry, struct error *error)
{
    int64_t failed_call = NO_CALL;
    GLenum failure = 0;
    inquiry->event = usage_of_call(inquiry->trials.usage, inquiry->call);
    json_add_call(inquiry->answer, inquiry->inspector->capture, inquiry->call);
    if (!walk_to_draw(inquiry, &failed_call, &failure, error) ||
        !(inquiry->outline = outline_get(inquiry->inspector, error)) || !judge(inquiry, error))
        return false;
    if (failed_call >= 0 && inquiry->reason != REASON_VISIBLE)
        say(inquiry, "shortly before it, %s raised %s and was ignored", cite(inquiry, failed_call),
            enum_text(GROUP_ErrorCode, failure));
    if (replay_is_edited(inquiry->replay))
        say(inquiry,
            "this answer includes the edits; the calls that are named are the program's, which an edit may override");
    return report_write(inquiry, error);
}

static bool ask_why(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct inquiry inquiry = {.inspector = inspector, .answer = answer};
    if (!place_call_is_given(&asking->options))
        return survey_draws(inspector, answer, error);
    if (!place_parse_call(inspector->capture, &asking->options, &inquiry.call, error))
        return false;
    if (!call_is_draw(inspector->capture, inquiry.call))
        return fail(error, "call %" PRIu64 " is not a draw; `glspy pixel` tells what became of a clear or blit",
                    inquiry.call);
    if (!trial_set_open(&inquiry.trials, inspector, error))
        return false;
    inquiry.replay = inquiry.trials.replay;
    inquiry.gl = replay_gl(inquiry.replay);
    bool done = inquire(&inquiry, error);
    trial_set_close(&inquiry.trials);
    walk_finish(&inquiry.walk);
    array_finish(&inquiry.incomplete);
    report_finish(&inquiry);
    return done;
}

const struct question why_question = {
    .name = "why",
    .summary = "Find the stage at which a draw is lost, or list the draws that add nothing",
    .ask = ask_why,
    .cost = QUESTION_BY_PLACE,
    .options = {{"draw", 0, "N", "the draw that is missing"},
                {"call", 0, "N", "the missing draw, by the number of its call"}},
};
