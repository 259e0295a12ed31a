/* Runs of draws that one draw could do. */
#include "replay/questions/lint/linter.h"

/* Shorter runs save too little to be worth a change. */
enum { FEWEST_TO_MERGE = 3, FEWEST_TO_INSTANCE = 8 };

struct draw {
    struct gl_call call;
    uint32_t context;
    uint64_t uniforms_digest, others_digest;
};

struct run {
    uint64_t first_draw, length;
};

struct batcher {
    struct linter *linter;
    struct draw last;
    bool is_broken; /* by a call since the last draw */
    struct run same_state, same_mesh;
    uint64_t merged_until; /* the draw after the last run of the same state that was reported */
};

static bool is_plain_draw(enum gl_command_id id)
{
    return id == CMD_glDrawArrays || id == CMD_glDrawElements || id == CMD_glDrawRangeElements ||
           id == CMD_glDrawElementsBaseVertex || id == CMD_glDrawRangeElementsBaseVertex;
}

static struct finding *report_run(struct batcher *batcher, struct run run, bool by_instances)
{
    const uint64_t *calls = batcher->linter->inspector->capture->index.draw_calls.items + run.first_draw;
    struct finding *finding = NULL;
    for (uint64_t i = 0; i < run.length; i++)
        finding = lint_report(batcher->linter, RULE_BATCHABLE_DRAWS, NULL, by_instances, calls[i]);
    return finding;
}

static void end_same_state(struct batcher *batcher)
{
    struct run run = batcher->same_state;
    if (run.length < FEWEST_TO_MERGE)
        return;
    batcher->merged_until = run.first_draw + run.length;
    finding_explain(report_run(batcher, run, false),
                    "draw each run with one call: join its vertices or indices, or use a multi-draw",
                    "draws in a row have the same state, such as the %" PRIu64 " from draw %" PRIu64 " on", run.length,
                    run.first_draw);
}

static void end_same_mesh(struct batcher *batcher)
{
    struct run run = batcher->same_mesh;
    bool is_reported =
        batcher->same_state.first_draw == run.first_draw && batcher->merged_until == run.first_draw + run.length;
    if (run.length >= FEWEST_TO_INSTANCE && !is_reported)
        finding_explain(report_run(batcher, run, true),
                        "put those uniforms into an instanced attribute or a uniform block, and draw each run as "
                        "instances of one call",
                        "draws in a row repeat one mesh and differ only in uniforms, such as the %" PRIu64
                        " from draw %" PRIu64 " on",
                        run.length, run.first_draw);
}

static bool has_same_arguments(const struct gl_call *one, const struct gl_call *other)
{
    for (int i = 0; i < gl_call_command(one)->param_count; i++)
        if (one->args[i].u != other->args[i].u)
            return false;
    return true;
}

/* Client memory may hold another mesh at the same address. */
static bool reads_buffers_alone(const struct walk *walk, bool has_client_data)
{
    int indices = gl_call_find(&walk->record.call, ROLE_INDICES);
    return !has_client_data && (indices < 0 || !record_has_data(&walk->record, indices));
}

static void take_draw(struct batcher *batcher, const struct walk *walk, bool has_client_data)
{
    const struct draw *last = &batcher->last;
    struct draw next = {walk->record.call, walk->record.context, walk->history.uniforms_digest,
                        walk->history.others_digest};
    bool follows = !batcher->is_broken && next.call.id == last->call.id && next.context == last->context &&
                   next.others_digest == last->others_digest && next.call.args[0].u == last->call.args[0].u &&
                   gl_call_get(&next.call, ROLE_TYPE, 0) == gl_call_get(&last->call, ROLE_TYPE, 0);
    bool keeps_state = follows && next.uniforms_digest == last->uniforms_digest;
    bool keeps_mesh =
        follows && reads_buffers_alone(walk, has_client_data) && has_same_arguments(&next.call, &last->call);
    if (!keeps_state)
        end_same_state(batcher);
    if (!keeps_mesh)
        end_same_mesh(batcher);
    batcher->same_state = keeps_state ? batcher->same_state : (struct run){walk->draw, 0};
    batcher->same_mesh = keeps_mesh ? batcher->same_mesh : (struct run){walk->draw, 0};
    batcher->same_state.length++;
    batcher->same_mesh.length++;
    batcher->last = next;
    batcher->is_broken = false;
}

/* An integer uniform may choose a texture, which no instance can. */
static bool may_set_sampler(enum gl_command_id id)
{
    return id == CMD_glUniform1i || id == CMD_glUniform1iv || id == CMD_glProgramUniform1i ||
           id == CMD_glProgramUniform1iv;
}

/* State that the state history follows shows in its digests. Any other call may be why two draws are separate. */
static bool separates_draws(const struct walk *walk)
{
    const struct gl_command *command = gl_call_command(&walk->record.call);
    const struct effect *effect = &walk->history.effect;
    if (command->flags & COMMAND_STATE)
        return (!effect->sets && !effect->sets_uniform) || (effect->changes && may_set_sampler(command->canonical));
    if (command->canonical == CMD_glPushDebugGroup || command->canonical == CMD_glPopDebugGroup ||
        command->canonical == CMD_glspyClientArray || command->canonical == CMD_glspyClientIndices)
        return false;
    return !(command->flags & (COMMAND_QUERY | COMMAND_INERT)) || (command->flags & COMMAND_WAITS);
}

bool lint_batches(struct linter *linter, struct error *error)
{
    struct batcher batcher = {.linter = linter, .is_broken = true};
    struct walk walk;
    bool started = walk_start(&walk, linter->inspector->capture, error), has_client_data = false;
    while (started && walk_next(&walk, error)) {
        const struct record *record = &walk.record;
        has_client_data |= record->call.id == CMD_glspyClientArray || record->call.id == CMD_glspyClientIndices;
        if (record_is_draw(record) && !record->error && is_plain_draw(gl_call_canonical(&record->call)))
            take_draw(&batcher, &walk, has_client_data);
        else
            batcher.is_broken |= separates_draws(&walk);
        has_client_data &= !record_is_draw(record);
    }
    end_same_state(&batcher);
    end_same_mesh(&batcher);
    return walk_finish(&walk);
}
