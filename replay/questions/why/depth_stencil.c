/* The evidence for a draw that fails the depth or stencil test: what it is tested against, and who put that there. */
#include <inttypes.h>

#include "common/gl/state/shadow.h"
#include "replay/questions/why/inquiry.h"

/* What earlier calls did to one pixel of the buffer. Each call is NO_CALL if there is none. */
struct past {
    int64_t clear, masked_clear, writer;
    double cleared_to, value;
    bool is_read;
};

static bool read_value(struct replay *replay, GLenum aspect, struct position position, double *value)
{
    double channels[4] = {0};
    bool is_read = pixel_read(replay, (struct buffer_choice){aspect, 0}, position, channels);
    *value = channels[0];
    return is_read;
}

static bool follow_write(struct inquiry *inquiry, const struct use *use, struct position position, struct past *past,
                         struct error *error)
{
    struct replay *replay = inquiry->replay;
    int64_t call = (int64_t)use->event->call;
    if (!replay_seek_before_call(replay, call, error))
        return false;
    if (!past->is_read)
        past->is_read = read_value(replay, use->aspect, position, &past->value);
    if (replay_step(replay, error) != STEP_DONE)
        return false;
    double before = past->value;
    past->is_read = read_value(replay, use->aspect, position, &past->value);
    if (past->value == before && !(use->access & USE_REPLACES))
        return true;
    past->writer = call;
    if (use->role == USE_CLEAR) {
        past->clear = call;
        past->cleared_to = past->value;
    }
    return true;
}

/* Leaves the replay before the draw. */
static bool follow_past(struct inquiry *inquiry, const struct use *tested, struct position position, struct past *past,
                        struct error *error)
{
    const struct usage *usage = inquiry->trials.usage;
    const struct use *first = usage->uses.items;
    for (const struct use *write = tested; (write = usage_last_write(write));) {
        first = write;
        if (use_replaces(write, tested))
            break;
    }
    for (const struct use *use = usage->memories.items[tested->memory]; use; use = use->after) {
        if (use->event >= tested->event || !uses_overlap(use, tested) || !use_is_rendering(use))
            continue;
        if (use->role == USE_CLEAR)
            past->masked_clear = use->access ? NO_CALL : (int64_t)use->event->call;
        if (use >= first && (use->access & USE_WRITES) && !follow_write(inquiry, use, position, past, error))
            return false;
    }
    if (!replay_seek_before_call(inquiry->replay, inquiry->call, error))
        return false;
    past->is_read = read_value(inquiry->replay, tested->aspect, position, &past->value);
    return true;
}

/* The depth of the draw's fragment that comes closest to passing. It invalidates the replay. */
static bool read_own_depth(struct inquiry *inquiry, GLenum function, struct position position, double *depth)
{
    const struct gl_dispatch *gl = inquiry->gl;
    bool wants_greater = function == GL_GREATER || function == GL_GEQUAL;
    struct trial trial;
    if (!trial_begin_here(&trial, &inquiry->trials, inquiry->call, &(struct error){0}))
        return false;
    replay_invalidate(trial.replay);
    gl->DepthMask(GL_TRUE);
    gl->ClearDepthf(wants_greater ? 0 : 1);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->DepthFunc(wants_greater ? GL_GEQUAL : GL_LEQUAL);
    return trial_draw(&trial, PAINT_OWN) && read_value(trial.replay, GL_DEPTH, position, depth);
}

static void describe_past(struct inquiry *inquiry, const char *buffer, const struct past *past)
{
    if (past->clear >= 0)
        say(inquiry, "%s was last cleared%s by %s", buffer,
            past->is_read ? phrase(inquiry, " to %g", past->cleared_to) : "", cite(inquiry, past->clear));
    if (past->masked_clear >= 0)
        say(inquiry, "%s should clear %s, but has no effect: writes to it were off then",
            cite(inquiry, past->masked_clear), buffer);
    else if (past->clear < 0 && past->is_read)
        say(inquiry, "no call of the capture clears %s there before the draw", buffer);
}

static const char *against(struct inquiry *inquiry, const struct past *past)
{
    return past->writer >= 0 && past->writer != past->clear
               ? phrase(inquiry, " against %s", cite(inquiry, past->writer))
               : "";
}

static void explain_depth(struct inquiry *inquiry, const char *fragments, const struct position *position,
                          const struct past *past)
{
    GLenum function = gl_integer(inquiry->gl, GL_DEPTH_FUNC);
    int64_t function_setter = setter_of(inquiry, GL_DEPTH_FUNC, 0);
    double own = -1;
    say(inquiry, "all of its %s fail the depth test (%s, %s)%s", fragments, enum_text(GROUP_DepthFunction, function),
        origin(inquiry, function_setter), against(inquiry, past));
    if (past->is_read && read_own_depth(inquiry, function, *position, &own))
        say(inquiry, "at pixel %" PRIu64 ", %" PRIu64 " its depth is %.7g, and the buffer holds %.7g", position->x,
            position->y, own, past->value);
    describe_past(inquiry, "depth", past);

    bool is_usual = function == GL_LESS || function == GL_LEQUAL;
    bool is_reversed = (function == GL_GREATER || function == GL_GEQUAL) && past->clear >= 0 && past->cleared_to == 0;
    if (past->masked_clear >= 0 && function != GL_NEVER)
        advise(inquiry, past->masked_clear, "call glDepthMask(GL_TRUE) before the clear");
    else if ((!is_usual && !is_reversed) || own == past->value)
        advise(inquiry, function_setter, "choose a depth function that these depths pass");
    else if (!past->is_read)
        advise(inquiry, (int64_t)inquiry->call, "move it in front of what is there, or check the depth's clear value");
    else if (past->clear < 0)
        advise(inquiry, NO_CALL, "clear the depth buffer at the start of the pass");
    else if (past->writer == past->clear || (is_usual && past->cleared_to < own))
        advise(inquiry, past->clear, "clear depth to the far value, which is 1 for GL_LESS");
    else
        advise(inquiry, past->writer, "move the draw in front of this one, or let this one write no depth");
}

static const char *stencil_rule(struct inquiry *inquiry, GLenum function, GLenum reference, GLenum mask)
{
    return phrase(inquiry, "%s %d with mask 0x%02x, %s",
                  enum_text(GROUP_StencilFunction, gl_integer(inquiry->gl, function)),
                  (int)state_integer(inquiry->gl, reference), (unsigned)state_integer(inquiry->gl, mask) & 0xff,
                  origin_text(inquiry, function));
}

static void explain_stencil(struct inquiry *inquiry, const char *fragments, const struct position *position,
                            const struct past *past)
{
    const char *front = stencil_rule(inquiry, GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK);
    const char *back = stencil_rule(inquiry, GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK);
    say(inquiry, "all of its %s fail the stencil test (%s)%s", fragments,
        strcmp(front, back) == 0 ? front : phrase(inquiry, "%s; for back faces %s", front, back),
        against(inquiry, past));
    if (past->is_read)
        say(inquiry, "at pixel %" PRIu64 ", %" PRIu64 " the buffer holds %g", position->x, position->y, past->value);
    describe_past(inquiry, "stencil", past);
    if (past->masked_clear >= 0)
        advise(inquiry, past->masked_clear, "call glStencilMask(0xff) before the clear");
    else
        advise(inquiry, setter_of(inquiry, GL_STENCIL_FUNC, 0),
               "correct the function or its reference, or turn the stencil test off for this draw");
}

bool explain_depth_or_stencil(struct inquiry *inquiry, enum fragment_test test, const char *fragments,
                              const struct position *position, struct error *error)
{
    GLenum aspect = test == TEST_DEPTH ? GL_DEPTH : GL_STENCIL;
    struct past past = {NO_CALL, NO_CALL, NO_CALL, 0, 0, false};
    const struct use *tested = event_target(inquiry->event, aspect, 0);
    if (position && tested && !follow_past(inquiry, tested, *position, &past, error))
        return false;
    (test == TEST_DEPTH ? explain_depth : explain_stencil)(inquiry, fragments, position ?: &(struct position){0},
                                                           &past);
    if (!past.is_read)
        say(inquiry, "the buffer's value at one of its pixels could not be read, so who wrote it is not known");
    return true;
}
