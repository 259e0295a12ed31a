#include "replay/questions/trial/trial.h"

#include "replay/questions/trial/canvas.h"

const char *const reason_names[] = {NULL, REASONS(REASON_NAME)};

enum reason fragment_test_reason(enum fragment_test test)
{
    static const enum reason reasons[TEST_COUNT] = {
        [TEST_RASTER] = REASON_CLIPPED,
        [TEST_CLIP_DISTANCES] = REASON_CLIPPED,
        [TEST_CULL] = REASON_CULLED,
        [TEST_CONDITION] = REASON_RASTERIZER_DISCARD,
        [TEST_RASTERIZER_DISCARD] = REASON_RASTERIZER_DISCARD,
        [TEST_SCISSOR] = REASON_SCISSOR,
        [TEST_DISCARD] = REASON_DISCARD,
        [TEST_SAMPLE_MASKS] = REASON_DISCARD,
        [TEST_STENCIL] = REASON_STENCIL_TEST,
        [TEST_DEPTH] = REASON_DEPTH_TEST,
    };
    return reasons[test];
}

/* Returns TEST_RASTER for a capability that stops no fragment. */
static enum fragment_test test_of_capability(GLenum capability)
{
    switch (capability) {
    case GL_CLIP_DISTANCE0_EXT ... GL_CLIP_DISTANCE7_EXT:
        return TEST_CLIP_DISTANCES;
    case GL_CULL_FACE:
        return TEST_CULL;
    case GL_RASTERIZER_DISCARD:
        return TEST_RASTERIZER_DISCARD;
    case GL_SCISSOR_TEST:
        return TEST_SCISSOR;
    case GL_SAMPLE_ALPHA_TO_COVERAGE:
    case GL_SAMPLE_COVERAGE:
    case GL_SAMPLE_MASK:
        return TEST_SAMPLE_MASKS;
    case GL_STENCIL_TEST:
        return TEST_STENCIL;
    case GL_DEPTH_TEST:
        return TEST_DEPTH;
    default:
        return TEST_RASTER;
    }
}

void trial_mask_depth_stencil(struct state_undo *undo)
{
    STATE_CHANGE(undo, DepthMask, false);
    STATE_CHANGE(undo, StencilMask, 0);
}

bool scissor_admits(const struct gl_dispatch *gl, uint32_t viewport, int x, int y)
{
    struct state_values box = state_get(gl, GL_SCISSOR_BOX, viewport);
    return !state_get(gl, GL_SCISSOR_TEST, viewport).of[0] ||
           (x >= box.of[0] && y >= box.of[1] && x < box.of[0] + box.of[2] && y < box.of[1] + box.of[3]);
}

/* Lets only one pixel through; with `within_scissor`, only if the program's scissor test does. */
static void scissor_to_pixel(struct state_undo *undo, int x, int y, bool within_scissor)
{
    for (uint32_t i = 0; i < setting_index_count(undo->gl, setting_find(GL_SCISSOR_BOX)); i++) {
        int side = !within_scissor || scissor_admits(undo->gl, i, x, y);
        state_change_at(undo, GL_SCISSOR_BOX, i, (const double[]){x, y, side, side});
    }
    STATE_CHANGE(undo, Enable, GL_SCISSOR_TEST);
}

void trial_relax(struct trial *trial, enum fragment_test up_to, struct state_undo *undo)
{
    for (const struct gl_setting *setting = NULL; (setting = setting_next(trial->gl, setting));) {
        enum fragment_test test = test_of_capability(setting->selector);
        if (test && (test > up_to || (trial->waived >> test & 1)) && trial_has_test(trial, test))
            STATE_CHANGE(undo, Disable, setting->selector);
    }
    if (trial->at_pixel)
        scissor_to_pixel(undo, trial->x, trial->y, up_to >= TEST_SCISSOR);
}

static void find_tests(struct trial *trial)
{
    const struct gl_dispatch *gl = trial->gl;
    const struct stage_description *fragment = replay_describe_stage(trial->replay, GL_FRAGMENT_SHADER);
    trial->has_source = fragment;
    trial->tests = 1 << TEST_RASTER | (!fragment || fragment->shader->may_discard) << TEST_DISCARD;
    for (const struct gl_setting *setting = NULL; (setting = setting_next(gl, setting));)
        if (test_of_capability(setting->selector) && gl->IsEnabled(setting->selector))
            trial->tests |= 1 << test_of_capability(setting->selector);
    for (int i = 1; gl->has.OES_viewport_array && i < gl_integer(gl, GL_MAX_VIEWPORTS_OES); i++)
        trial->tests |= gl->IsEnabledi(GL_SCISSOR_TEST, i) << TEST_SCISSOR;
}

/* Queries do not nest, so the program's must end. It loses its count, which matters only to conditional rendering. */
static void set_query_aside(struct trial *trial)
{
    const struct gl_dispatch *gl = trial->gl;
    trial->query = running_occlusion_target(gl);
    trial->query_name = running_query(gl, trial->query);
    if (!trial->query)
        return;
    gl->EndQuery(trial->query);
    if (capture_has_conditions(replay_capture(trial->replay)))
        replay_invalidate(trial->replay);
}

/* GL has no query for whether a render condition holds, so the draw is tried with it and without it. */
static void set_condition_aside(struct trial *trial, const struct use *condition)
{
    bool passed = trial_passes(trial, TEST_RASTER);
    trial->gl->EndConditionalRenderNV();
    trial->condition_fails = !passed && trial_passes(trial, TEST_RASTER);
    trial->tests |= 1 << TEST_CONDITION;
    trial->condition = replay_translate_name(trial->replay, OBJECT_QUERY, condition->object->name);
}

bool trial_begin_here(struct trial *trial, struct trial_set *trials, uint64_t call, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(trials->replay);
    *trial =
        (struct trial){.trials = trials, .replay = trials->replay, .gl = gl, .record = replay_record(trials->replay)};
    trial->event = usage_of_call(trials->usage, call);
    if (!target_find(trial->replay, &trial->target, error))
        return false;
    find_tests(trial);
    set_query_aside(trial);
    trial->paused_feedback = feedback_is_running(gl);
    if (trial->paused_feedback)
        gl->PauseTransformFeedback();
    const struct use *condition = event_use(trial->event, ROLE_BIT(QUERY), USE_READS);
    if (condition)
        set_condition_aside(trial, condition);
    return true;
}

bool trial_begin(struct trial *trial, struct trial_set *trials, uint64_t call, struct error *error)
{
    return replay_seek_before_call(trials->replay, call, error) && trial_begin_here(trial, trials, call, error);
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
    struct variant *variant = paint == PAINT_OWN ? NULL : trial_set_variant(trial->trials, paint);
    if (paint != PAINT_OWN && !variant)
        return false;
    struct displaced_program displaced = variant ? variant_use(variant, gl) : (struct displaced_program){0};
    gl_succeeded(gl);
    /* Not replay_execute, which would take an error of the experiment for a warning about the capture. */
    bool ran = replay_execute_call(trial->replay, trial->record, &(struct error){0}) && gl_succeeded(gl);
    if (variant)
        displaced_program_restore(gl, displaced);
    if (event_use(trial->event, STORE_ROLES, USE_WRITES))
        replay_invalidate(trial->replay);
    return ran;
}

static bool query_passes(struct trial *trial, enum fragment_test up_to)
{
    const struct gl_dispatch *gl = trial->gl;
    struct state_undo undo = {.gl = gl};
    GLuint query, passed = 0;
    trial_relax(trial, up_to, &undo);
    STATE_CHANGE(&undo, ColorMask, false, false, false, false);
    trial_mask_depth_stencil(&undo);
    STATE_CHANGE(&undo, Disable, GL_BLEND);
    gl->GenQueries(1, &query);
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    bool wants_plain =
        (up_to < TEST_DISCARD || (trial->waived >> TEST_DISCARD & 1)) && trial_has_test(trial, TEST_DISCARD);
    bool is_plain = wants_plain && trial_draw(trial, PAINT_PLAIN), ran = is_plain || trial_draw(trial, PAINT_OWN);
    gl->EndQuery(GL_ANY_SAMPLES_PASSED);
    gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    gl->DeleteQueries(1, &query);
    state_undo(&undo);
    trial->failed |= !ran || (wants_plain && !is_plain && !passed);
    return passed;
}

bool trial_passes(struct trial *trial, enum fragment_test up_to)
{
    if (trial_is_dropped(trial, up_to))
        return false;
    if (trial->gl->can.occlusion_queries)
        return query_passes(trial, up_to);
    AUTO(coverage_finish) struct coverage coverage = {0};
    trial->failed |= !coverage_measure(trial, up_to, &coverage, &(struct error){0});
    return coverage.pixels > 0;
}

enum fragment_test trial_first_loss(struct trial *trial)
{
    enum fragment_test last = 31 - __builtin_clz(trial->tests);
    if (trial_passes(trial, last))
        return TEST_COUNT;
    for (enum fragment_test test = TEST_RASTER; test < last; test++)
        if (trial_has_test(trial, test) && !trial_passes(trial, test))
            return test;
    return last;
}
