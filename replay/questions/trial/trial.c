#include "replay/questions/trial/trial.h"

#include "common/gl/state/state_table.h"
#include "replay/questions/trial/canvas.h"

const char *stage_reason(enum stage stage)
{
    static const char *const reasons[STAGE_COUNT] = {
        [STAGE_RASTER] = "clipped",
        [STAGE_CLIP_DISTANCES] = "clipped",
        [STAGE_CULL] = "culled",
        [STAGE_CONDITION] = "rasterizer-discard",
        [STAGE_RASTERIZER_DISCARD] = "rasterizer-discard",
        [STAGE_SCISSOR] = "scissor",
        [STAGE_DISCARD] = "discard",
        [STAGE_SAMPLE_MASKS] = "discard",
        [STAGE_STENCIL] = "stencil-test",
        [STAGE_DEPTH] = "depth-test",
    };
    return reasons[stage];
}

/* Returns STAGE_RASTER for one that stops nothing. */
static enum stage stage_of_capability(GLenum capability)
{
    switch (capability) {
    case GL_CLIP_DISTANCE0_EXT ... GL_CLIP_DISTANCE7_EXT:
        return STAGE_CLIP_DISTANCES;
    case GL_CULL_FACE:
        return STAGE_CULL;
    case GL_RASTERIZER_DISCARD:
        return STAGE_RASTERIZER_DISCARD;
    case GL_SCISSOR_TEST:
        return STAGE_SCISSOR;
    case GL_SAMPLE_ALPHA_TO_COVERAGE:
    case GL_SAMPLE_COVERAGE:
    case GL_SAMPLE_MASK:
        return STAGE_SAMPLE_MASKS;
    case GL_STENCIL_TEST:
        return STAGE_STENCIL;
    case GL_DEPTH_TEST:
        return STAGE_DEPTH;
    default:
        return STAGE_RASTER;
    }
}

void trial_relax(struct trial *trial, enum stage up_to, struct changes *changes)
{
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++) {
        enum stage stage = stage_of_capability(each->name);
        if ((stage > up_to || (trial->waived >> stage & 1)) && trial_has_stage(trial, stage) &&
            gl_provides(trial->gl, &each->providers))
            change_capability(changes, each->name, false);
    }
    if (trial->at_pixel)
        change_to_one_pixel(changes, trial->x, trial->y, up_to >= STAGE_SCISSOR);
}

static void find_stages(struct trial *trial)
{
    const struct gl_dispatch *gl = trial->gl;
    const char *source = bench_fragment_source(trial->bench, &(GLuint){0});
    trial->has_source = source;
    trial->stages = 1 << STAGE_RASTER | (!source || source_may_discard(source)) << STAGE_DISCARD;
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++)
        if (stage_of_capability(each->name) && gl_provides(gl, &each->providers) && gl->IsEnabled(each->name))
            trial->stages |= 1 << stage_of_capability(each->name);
    for (int i = 1; gl->has.OES_viewport_array && i < gl_integer(gl, GL_MAX_VIEWPORTS_OES); i++)
        trial->stages |= gl->IsEnabledi(GL_SCISSOR_TEST, i) << STAGE_SCISSOR;
}

bool occlusion_queries_work(const struct gl_dispatch *gl)
{
    return gl->can.occlusion_queries;
}

static bool capture_has_conditions(const struct capture_file *capture)
{
    array_for_each(command, &capture->records.commands)
        if (*command == CMD_glBeginConditionalRenderNV)
            return true;
    return false;
}

/* Queries do not nest. The program's loses what it has counted, which only a condition can tell in a replay. */
static void set_query_aside(struct trial *trial)
{
    static const GLenum targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE};
    const struct gl_dispatch *gl = trial->gl;
    for (size_t i = 0; i < LENGTH(targets) && occlusion_queries_work(gl) && !trial->query; i++) {
        GLint name = 0;
        gl->GetQueryiv(targets[i], GL_CURRENT_QUERY, &name);
        trial->query = name ? targets[i] : 0;
        trial->query_name = name;
    }
    if (!trial->query)
        return;
    gl->EndQuery(trial->query);
    if (capture_has_conditions(replay_capture(trial->replay)))
        replay_invalidate(trial->replay);
}

/* GL does not tell how a condition came out, but a draw that covers something does. */
static void set_condition_aside(struct trial *trial, const struct use *condition)
{
    bool passed = trial_passes(trial, STAGE_RASTER);
    trial->gl->EndConditionalRenderNV();
    trial->condition_fails = !passed && trial_passes(trial, STAGE_RASTER);
    trial->stages |= 1 << STAGE_CONDITION;
    trial->condition =
        replay_translate_name(trial->replay, OBJECT_QUERY, trial->bench->usage->objects.items[condition->object].name);
}

bool trial_begin_here(struct trial *trial, struct bench *bench, uint64_t call, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(bench->replay);
    *trial = (struct trial){.bench = bench, .replay = bench->replay, .gl = gl, .record = replay_record(bench->replay)};
    trial->event = usage_of_call(bench->usage, call);
    if (!target_find(trial->replay, &trial->target, error))
        return false;
    find_stages(trial);
    set_query_aside(trial);
    trial->paused_feedback = feedback_is_running(gl);
    if (trial->paused_feedback)
        gl->PauseTransformFeedback();
    const struct use *condition = event_use(bench->usage, trial->event, ROLE_BIT(QUERY), USE_READS);
    if (condition)
        set_condition_aside(trial, condition);
    return true;
}

bool trial_begin(struct trial *trial, struct bench *bench, uint64_t call, struct error *error)
{
    const struct record *record;
    return replay_seek_before_call(bench->replay, call, &record, error) && trial_begin_here(trial, bench, call, error);
}

void trial_end(struct trial *trial)
{
    if (trial->paused_feedback)
        trial->gl->ResumeTransformFeedback();
    if (trial->condition)
        trial->gl->BeginConditionalRenderNV(trial->condition, GL_QUERY_WAIT_NV);
    if (trial->query)
        trial->gl->BeginQuery(trial->query, trial->query_name);
    gl_succeeded(trial->gl);
}

bool trial_draw(struct trial *trial, enum paint paint)
{
    const struct gl_dispatch *gl = trial->gl;
    GLuint in_use = gl_integer(gl, GL_CURRENT_PROGRAM);
    struct variant *variant = paint == PAINT_OWN ? NULL : bench_variant(trial->bench, paint);
    if (paint != PAINT_OWN && !variant)
        return false;
    if (variant)
        variant_use(variant, gl);
    gl_succeeded(gl);
    /* Not replay_execute, which would take an error of the experiment for a warning about the capture. */
    bool ran = replay_execute_call(trial->replay, trial->record, &(struct error){0}) && gl_succeeded(gl);
    if (variant)
        gl->UseProgram(in_use);
    if (event_use(trial->bench->usage, trial->event, STORE_ROLES, USE_WRITES))
        replay_invalidate(trial->replay);
    return ran;
}

static bool query_passes(struct trial *trial, enum stage up_to)
{
    const struct gl_dispatch *gl = trial->gl;
    struct changes changes = {.gl = gl};
    GLuint query, passed = 0;
    trial_relax(trial, up_to, &changes);
    change_color_writes(&changes, false);
    change_to_no_depth_stencil_writes(&changes);
    change_capability(&changes, GL_BLEND, false);
    gl->GenQueries(1, &query);
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    bool wants_plain =
        (up_to < STAGE_DISCARD || (trial->waived >> STAGE_DISCARD & 1)) && trial_has_stage(trial, STAGE_DISCARD);
    bool is_plain = wants_plain && trial_draw(trial, PAINT_PLAIN), ran = is_plain || trial_draw(trial, PAINT_OWN);
    gl->EndQuery(GL_ANY_SAMPLES_PASSED);
    gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    gl->DeleteQueries(1, &query);
    changes_undo(&changes);
    trial->failed |= !ran || (wants_plain && !is_plain && !passed);
    return passed;
}

bool trial_passes(struct trial *trial, enum stage up_to)
{
    if (trial_is_dropped(trial, up_to))
        return false;
    if (occlusion_queries_work(trial->gl))
        return query_passes(trial, up_to);
    struct coverage coverage;
    trial->failed |= !coverage_measure(trial, up_to, &coverage, &(struct error){0});
    coverage_finish(&coverage);
    return coverage.pixels > 0;
}

enum stage trial_first_loss(struct trial *trial)
{
    enum stage last = 31 - __builtin_clz(trial->stages);
    if (trial_passes(trial, last))
        return STAGE_COUNT;
    for (enum stage stage = STAGE_RASTER; stage < last; stage++)
        if (trial_has_stage(trial, stage) && !trial_passes(trial, stage))
            return stage;
    return last;
}
