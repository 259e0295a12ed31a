#include "replay/engine/checkpoints/checkpoints.h"

#include "replay/engine/checkpoints/target_copy.h"
#include "replay/engine/checkpoints/undo_log.h"

enum {
    FEWEST_DRAWS = 4, /* in a draw run that is worth a copy */
    DRAWS_BETWEEN = 128,
    MEMORY_BUDGET = 256 << 20,
};

struct checkpoint {
    uint64_t records, calls;
    size_t undo_steps;
    struct record_mark mark;
    struct target_copy *copy;
};

struct checkpoints {
    uint64_t end;                    /* the first record after the draw run */
    ARRAY(struct checkpoint) points; /* none if the draw run is only passed through */
    struct undo_log log;
    uint64_t interval, furthest, draws_since_last;
};

/* Conditional rendering can drop the blits that make a copy. */
void checkpoints_enable(struct replay *replay)
{
    if (!replay->checkpoints && replay->gl.can.multisample_renderbuffers && !replay_is_edited(replay) &&
        !capture_has_conditions(replay->capture))
        replay->checkpoints = NEW(struct checkpoints);
}

static void give_up_draw_run(struct replay *replay)
{
    struct checkpoints *all = replay->checkpoints;
    array_for_each(point, &all->points)
        target_copy_destroy(point->copy, replay);
    array_finish(&all->points);
    undo_finish(&all->log);
}

void checkpoints_drop(struct replay *replay)
{
    if (!replay->checkpoints)
        return;
    give_up_draw_run(replay);
    replay->checkpoints->end = 0;
}

void checkpoints_destroy(struct replay *replay)
{
    checkpoints_drop(replay);
    free(replay->checkpoints);
    replay->checkpoints = NULL;
}

static void take(struct replay *replay)
{
    struct checkpoints *all = replay->checkpoints;
    struct target_copy *copy = target_copy_create(replay);
    all->draws_since_last = 0;
    if (copy)
        *array_add(&all->points) =
            (struct checkpoint){replay->records_done, replay->calls_done, all->log.undo.calls.count,
                                record_cursor_mark(&replay->cursor), copy};
}

static void begin_draw_run(struct replay *replay, uint64_t destination_call)
{
    struct checkpoints *all = replay->checkpoints;
    struct record_cursor ahead = record_cursor_look_ahead(&replay->cursor);
    struct record record;
    uint64_t calls = replay->calls_done, draws = 0;
    give_up_draw_run(replay);
    all->end = all->furthest = replay->records_done;
    for (; record_cursor_next(&ahead, &record, &(struct error){0}); all->end++) {
        if (!record_is_in_place(replay, &record) || undoing_of(&record) == UNDO_IMPOSSIBLE)
            break;
        calls += record_is_call(&record);
        draws += record_is_draw(&record);
    }
    record_cursor_finish(&ahead);
    if (draws < FEWEST_DRAWS || calls <= destination_call || gl_integer(&replay->gl, GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    take(replay);
    all->interval = all->points.count ? draws * target_copy_size(all->points.items->copy) / MEMORY_BUDGET : 0;
    all->interval = MAX(all->interval, DRAWS_BETWEEN);
}

void checkpoints_consider(struct replay *replay, uint64_t destination_call)
{
    struct checkpoints *all = replay->checkpoints;
    if (!all || replay->peeked || !replay->current)
        return;
    if (replay->records_done >= all->end)
        begin_draw_run(replay, destination_call);
    else if (all->points.count && replay->records_done == all->furthest && all->draws_since_last >= all->interval)
        take(replay);
}

void checkpoints_note(struct replay *replay)
{
    struct checkpoints *all = replay->checkpoints;
    if (!all || !all->points.count)
        return;
    if (replay->records_done >= all->end || !undo_note(&all->log, replay, &replay->record)) {
        give_up_draw_run(replay);
    } else if (replay->records_done == all->furthest) {
        all->furthest++;
        all->draws_since_last += record_is_draw(&replay->record);
    }
}

/* These records have all run before, and could be taken back. */
static bool set_state_up_to(struct replay *replay, const struct checkpoint *point)
{
    const struct record *record;
    struct error ignored; /* it comes up again when the replay starts anew */
    while (replay->records_done < point->records) {
        if (replay_peek(replay, &record, &ignored) != STEP_DONE ||
            !undo_note(&replay->checkpoints->log, replay, record) ||
            (undoing_of(record) != UNDO_BY_PIXELS && !replay_execute(replay, record, &ignored)))
            return false;
        replay_move_on(replay);
    }
    return true;
}

static bool go_back_to(struct replay *replay, const struct checkpoint *point)
{
    if (!record_cursor_return(&replay->cursor, point->mark))
        return false;
    undo_back_to(&replay->checkpoints->log, replay, point->undo_steps);
    replay->peeked = false;
    replay->records_done = point->records;
    replay->calls_done = point->calls;
    return true;
}

bool checkpoints_jump(struct replay *replay, uint64_t call, bool is_behind)
{
    size_t count = replay->checkpoints ? array_count_up_to(&replay->checkpoints->points, calls, call) : 0;
    const struct checkpoint *point = count ? &replay->checkpoints->points.items[count - 1] : NULL;
    /* A single step across a checkpoint is cheaper than putting its copy back. */
    if (!point || (!is_behind && point->calls < replay->calls_done + DRAWS_BETWEEN))
        return false;
    if ((is_behind ? go_back_to : set_state_up_to)(replay, point) && target_copy_restore(point->copy, replay))
        return true;
    replay_invalidate(replay);
    return false;
}
