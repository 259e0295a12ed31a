/* Incomplete textures. They explain why a visible draw is black, and may explain why a draw is discarded. */
#include "common/gl/image/scratch.h"
#include "replay/questions/why/inquiry.h"

static void bind_stand_in(struct state_undo *undo, const struct incomplete_texture *texture)
{
    STATE_CHANGE(undo, ActiveTexture, GL_TEXTURE0 + texture->unit);
    state_bind_new(undo, OBJECT_TEXTURE, texture->target);
    texture_fill(undo->gl, texture->target, 0, GL_RGBA, 1, 1, (const uint8_t[]){0xd0, 0x70, 0xa0, 0x90});
}

static bool draw_and_snapshot(struct inquiry *inquiry, const struct incomplete_texture *replaced,
                              struct snapshot *snapshot, struct error *error)
{
    struct replay *replay = inquiry->replay;
    const struct record *record = replay_seek_before_call(replay, inquiry->call, error);
    if (!record)
        return false;
    struct state_undo undo = {.gl = replay_gl(replay)};
    if (replaced)
        bind_stand_in(&undo, replaced);
    replay_invalidate(replay);
    bool done = replay_execute(replay, record, error);
    state_undo(&undo);
    if (done)
        snapshot_take(snapshot, &inquiry->trials, inquiry->event);
    return done;
}

/* A shader with many features often has samplers that a uniform keeps it from using. */
static bool find_if_sampled(struct inquiry *inquiry, const struct incomplete_texture *texture, struct snapshot *plain,
                            bool *is_sampled, struct error *error)
{
    AUTO(snapshot_finish) struct snapshot replaced = {0};
    const struct use *color = event_target(inquiry->event, GL_COLOR, USE_WRITES);
    *is_sampled = true;
    if (!color || color->first_layer != color->last_layer)
        return true;
    bool done = (plain->buffers[color->slot].data || draw_and_snapshot(inquiry, NULL, plain, error)) &&
                draw_and_snapshot(inquiry, texture, &replaced, error);
    struct snapshot_difference difference = snapshots_compare(plain, &replaced);
    *is_sampled = !replaced.buffers[color->slot].data || difference.color || difference.depth || difference.stencil;
    return done;
}

static int64_t call_to_fix_of(struct inquiry *inquiry, const struct incomplete_texture *texture)
{
    struct state_history *history = &inquiry->walk.history;
    const struct entity *owner = texture->sampler ? history_bound(history, GL_SAMPLER_BINDING, texture->unit)
                                                  : history_texture(history, texture->target, texture->unit);
    const struct entry *entry = texture->parameter ? entity_entry(owner, texture->parameter, 0) : NULL;
    return entry && entry->set_by >= 0
               ? entry->set_by
               : setter_of(inquiry, texture_targets[texture_target_index(texture->target)].binding, texture->unit);
}

bool explain_sampling(struct inquiry *inquiry, struct error *error)
{
    AUTO(snapshot_finish) struct snapshot plain = {0};
    bool shows = inquiry->reason == REASON_VISIBLE, done = true;
    bool may_matter = shows || inquiry->reason == REASON_DISCARD || inquiry->reason == REASON_BLEND;
    array_for_each(texture, &inquiry->incomplete) {
        bool is_sampled = true;
        if (!may_matter || texture->tolerated)
            continue;
        if (texture->is_plain && !(done = find_if_sampled(inquiry, texture, &plain, &is_sampled, error)))
            break;
        say(inquiry, "`%s` %s %s on unit %d, which is incomplete%s: %s", texture->uniform,
            is_sampled ? "samples" : "has",
            texture->texture ? phrase(inquiry, "texture %u", texture->texture) : "the default texture", texture->unit,
            is_sampled ? " and so reads as black" : " but makes no difference to this draw", texture->cause);
        if (!is_sampled || inquiry->reason == REASON_INCOMPLETE_TEXTURE)
            continue;
        inquiry->reason = shows ? REASON_INCOMPLETE_TEXTURE : inquiry->reason;
        advise(inquiry, call_to_fix_of(inquiry, texture), texture->fix);
    }
    return done;
}
