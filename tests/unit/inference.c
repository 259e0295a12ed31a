/* The savings and verdicts that diagnose infers from repeated draws, against a model whose true ones are known. */
#include "unit.h"

#include <math.h>

#include "analysis/diagnose/inference.h"
#include "analysis/diagnose/verdict.h"

/* Milliseconds of each kind of work. No repeat shows the time of writing pixels. */
struct model {
    double own, vertices, shading, texturing, blending, writing;
    bool overlaps;  /* the GPU works beside the CPU, not after it */
    bool stalls;    /* the thread waits for it inside ordinary calls, not in the swap */
    double limiter; /* the least that a frame takes */
};

static double frame_ms(const struct model *model, double cpu, double gpu)
{
    return model->overlaps ? fmax(cpu, gpu) : cpu + gpu;
}

static double drawing_ms(const struct model *model)
{
    return model->vertices + model->shading + model->texturing + model->blending + model->writing;
}

static double repeats_ms(const struct model *model, struct experiment experiment)
{
    unsigned overrides = experiment.overrides;
    if (!(experiment.probes & PROBE_REPEAT) || overrides & OVERRIDE_BIT(NO_DRAWS))
        return 0;
    double fragments = overrides & OVERRIDE_BIT(NULL_FS)
                           ? 0
                           : model->shading + (overrides & OVERRIDE_BIT(TEX2X2) ? 0 : model->texturing);
    fragments += experiment.probes & PROBE_BLEND_REPEATS ? model->blending : 0;
    fragments *= overrides & OVERRIDE_BIT(NULL_VIEWPORT) ? 0 : experiment.probes & PROBE_HALF_VIEWPORT ? 0.25 : 1;
    return fragments + (overrides & OVERRIDE_BIT(ONE_PRIMITIVE) ? 0 : model->vertices);
}

static struct measurements measure(const struct model *model)
{
    unsigned short seed[3] = {1, 2, 3};
    double whole = fmax(model->limiter, frame_ms(model, model->own, drawing_ms(model)));
    struct measurements measurements = {.facts = {.frame_ns = whole * 1e6, .is_attached = true}};
    for (int i = 0; i < 6 * EXPERIMENT_COUNT; i++) {
        enum experiment_id id = i % EXPERIMENT_COUNT;
        struct experiment experiment = attached_experiment(id);
        bool drains = experiment.probes & PROBE_DRAIN;
        double cpu = model->own + whole * (id == EXPERIMENT_DELAY ? DELAY_SHARE : id == EXPERIMENT_LONG_DELAY);
        double gpu = drawing_ms(model) + repeats_ms(model, experiment);
        double ms = drains ? cpu + gpu : frame_ms(model, cpu, gpu), scale = 1e6 * (0.99 + 0.02 * erand48(seed));
        struct block_result result = {.frames = 1, .ns = (int64_t)(fmax(ms, model->limiter) * scale)};
        result.spent_ns[ACTIVITY_ASLEEP] = (int64_t)(fmax(0, model->limiter - ms) * scale);
        result.spent_ns[ACTIVITY_OWN] = (int64_t)(cpu * scale);
        result.spent_ns[drains          ? ACTIVITY_DRAINING
                        : model->stalls ? ACTIVITY_CALLS
                                        : ACTIVITY_SWAP] = (int64_t)((ms - cpu) * scale);
        measurements_add(&measurements, id, &result, whole * 1e6, whole * 1e6);
        *array_add(&measurements.baseline_ns) = whole * scale;
    }
    return measurements;
}

static void check(struct model model, enum cause expected)
{
    struct measurements measurements = measure(&model);
    struct estimates estimates;
    estimates_make(&estimates, &measurements);
    double true_floor = model.own / frame_ms(&model, model.own, drawing_ms(&model));
    struct interval floor = inferred_ratio(&estimates, EXPERIMENT_FLOOR);
    assert_true(floor.low <= true_floor && true_floor <= floor.high && floor.high - floor.low < 0.1);
    assert_int_equal(verdict_reach(&measurements).judgement.cause, expected);
    measurements_finish(&measurements);
}

static void each_kind_of_drawing_is_named(void **state)
{
    (void)state;
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        check((struct model){1, 1, .shading = 8, .overlaps = overlaps}, CAUSE_PIXELS);
        check((struct model){1, 8, .shading = 1, .overlaps = overlaps}, CAUSE_VERTICES);
        check((struct model){1, 1, .shading = 1, .texturing = 8, .overlaps = overlaps}, CAUSE_TEXTURES);
        check((struct model){1, 1, .shading = 1, .blending = 8, .overlaps = overlaps}, CAUSE_BLENDING);
        check((struct model){1, 1, .shading = 1, .blending = 8, .overlaps = overlaps, .stalls = true}, CAUSE_BLENDING);
        check((struct model){1, 1, .writing = 8, .overlaps = overlaps}, CAUSE_PIXELS);
    }
}

static void a_gpu_with_time_to_spare_is_not_blamed_though_repeats_slow_the_frame(void **state)
{
    (void)state;
    check((struct model){10, .shading = 9, .overlaps = true}, CAUSE_OWN_CODE);
    check((struct model){7, .shading = 10, .overlaps = true}, CAUSE_PIXELS);
}

TEST(a_paced_program_is_not_blamed_for_the_drawing_that_it_waits_for)
{
    struct measurements measurements = measure(&(struct model){1, .shading = 11, .limiter = 20});
    struct judgement judgement = verdict_reach(&measurements).judgement;
    assert_int_equal(judgement.cause, CAUSE_OWN_PACE);
    assert_int_equal(judgement.next, CAUSE_PIXELS);
    assert_float_equal(judgement.headroom, 0.4, 0.03);
    measurements_finish(&measurements);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_drawing_is_named),
        cmocka_unit_test(a_paced_program_is_not_blamed_for_the_drawing_that_it_waits_for),
        cmocka_unit_test(a_gpu_with_time_to_spare_is_not_blamed_though_repeats_slow_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
