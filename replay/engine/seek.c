/* Going to a call or record, by the shortest way that is exact. */
#include "replay/engine/checkpoints/checkpoints.h"

/* In place of a call, for a seek that keeps no checkpoints. */
#define WITHOUT_CHECKPOINTS UINT64_MAX

static bool is_usable(const struct replay *replay)
{
    return replay->started && !replay->in_setup && !replay->invalidated;
}

/* Afterwards the destination lies ahead. Only whoever has gone back once pays for checkpoints. */
static bool set_out(struct replay *replay, uint64_t call, bool is_behind, struct error *error)
{
    if (is_usable(replay) && call != WITHOUT_CHECKPOINTS && checkpoints_jump(replay, call, is_behind))
        return true;
    bool was_usable = is_usable(replay);
    if (was_usable && !is_behind)
        return true;
    if (!replay_restart(replay, error))
        return false;
    if (was_usable)
        checkpoints_enable(replay);
    return true;
}

static bool peek(struct replay *replay, uint64_t call, struct error *error)
{
    const struct record *record;
    checkpoints_consider(replay, call);
    enum step_result result = replay_peek(replay, &record, error);
    return result == STEP_DONE || (result == STEP_AT_END && fail(error, "the capture ends before that"));
}

static bool run_peeked(struct replay *replay, struct error *error)
{
    checkpoints_note(replay);
    if (!replay_execute(replay, &replay->record, error))
        return false;
    replay_move_on(replay);
    return true;
}

const struct record *replay_seek_before_call(struct replay *replay, uint64_t call, struct error *error)
{
    bool going = set_out(replay, call, replay->calls_done > call, error);
    for (; going && peek(replay, call, error); going = run_peeked(replay, error))
        if (replay->calls_done == call && record_is_call(&replay->record))
            return &replay->record;
    return NULL;
}

/* Until the counter, which is one of the replay's own, has passed the position. */
static bool seek(struct replay *replay, const uint64_t *counter, uint64_t position, bool is_behind, struct error *error)
{
    uint64_t call = counter == &replay->calls_done ? position : WITHOUT_CHECKPOINTS;
    bool going = set_out(replay, call, is_behind, error);
    while (going && *counter <= position)
        going = peek(replay, call, error) && run_peeked(replay, error);
    return going;
}

bool replay_seek_call(struct replay *replay, uint64_t call, struct error *error)
{
    bool is_behind = replay->calls_done > call + 1 ||
                     (replay->calls_done == call + 1 && (replay->peeked || !record_is_call(&replay->record)));
    return seek(replay, &replay->calls_done, call, is_behind, error);
}

bool replay_seek_record(struct replay *replay, uint64_t record, struct error *error)
{
    return seek(replay, &replay->records_done, record, replay->records_done + replay->peeked > record + 1, error);
}
