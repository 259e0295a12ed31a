/* Incomplete textures: the reason of a draw that shows, and a lead for one that does not. */
#include "common/gl/image/scratch.h"
#include "replay/questions/why/inquiry.h"

static void bind_stand_in(struct state_undo *undo, const struct incomplete_texture *texture)
{
    STATE_CHANGE(undo, ActiveTexture, GL_TEXTURE0 + texture->unit);
    state_bind_new(undo, OBJECT_TEXTURE, texture->target);
    texture_fill(undo->gl, texture->target, 0, GL_RGBA, 1, 1, (const uint8_t[]){0xd0, 0x70, 0xa0, 0x90});
}

static bool draw_and_look(struct inquiry *inquiry, const struct incomplete_texture *replaced, struct snapshot *snapshot,
                          struct error *error)
{
    struct replay *replay = inquiry->trials.replay;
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
    struct snapshot replaced = {0};
    const struct use *color = event_target(inquiry->event, GL_COLOR, USE_WRITES);
    *is_sampled = true;
    if (!color || color->first_layer != color->last_layer)
        return true;
    bool done = (plain->buffers[color->slot].data || draw_and_look(inquiry, NULL, plain, error)) &&
                draw_and_look(inquiry, texture, &replaced, error);
    struct difference difference = snapshots_compare(plain, &replaced);
    *is_sampled = !replaced.buffers[color->slot].data || difference.color || difference.depth || difference.stencil;
    snapshot_finish(&replaced);
    return done;
}

static int64_t culprit_of(struct inquiry *inquiry, const struct incomplete_texture *texture)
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
    struct snapshot plain = {0};
    bool shows = strcmp(inquiry->reason, "visible") == 0, done = true;
    bool may_matter = shows || strcmp(inquiry->reason, "discard") == 0 || strcmp(inquiry->reason, "blend") == 0;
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
        if (!is_sampled || strcmp(inquiry->reason, "incomplete-texture") == 0)
            continue;
        inquiry->reason = shows ? "incomplete-texture" : inquiry->reason;
        advise(inquiry, culprit_of(inquiry, texture), texture->fix);
    }
    snapshot_finish(&plain);
    return done;
}
