/* The verdicts of diagnose and their explanations, on seeded noise. */
#include "unit.h"

#include <math.h>

#include "analysis/diagnose/verdict.h"
#include "analysis/diagnose/wording.h"
#include "common/json/json.h"

static unsigned short seed[3] = {1, 2, 3};

/* With a hitch now and then, as frame times have. */
static double noise(double deviation)
{
    double normal = sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
    return deviation * (erand48(seed) < 0.05 ? 5 * normal : normal);
}

/* A frame of the program's own code and of pixels, one after the other or side by side. */
static struct measurements measure(double own, double pixels, bool overlap, double deviation)
{
    struct measurements measurements = {.facts = {.frame_ns = 1e7}};
    for (int i = 0; i < 6 * EXPERIMENT_COUNT; i++) {
        enum experiment_id id = i % EXPERIMENT_COUNT;
        bool fills = !(experiments[id].overrides &
                       (OVERRIDE_BIT(NULL_VIEWPORT) | OVERRIDE_BIT(NO_DRAWS) | OVERRIDE_BIT(NULL_FS)));
        double whole = overlap ? fmax(own, pixels) : own + pixels;
        double cpu = own + (id == EXPERIMENT_DELAY ? DELAY_SHARE * whole : 0);
        double gpu = id == EXPERIMENT_HALF_VIEWPORT ? pixels / 4 : fills * pixels;
        double ms = overlap ? fmax(cpu, gpu) : cpu + gpu, scale = 1e6 * exp(noise(deviation));
        struct block_result result = {.frames = 1, .ns = (int64_t)(ms * scale)};
        result.spent_ns[ACTIVITY_OWN] = (int64_t)(cpu * scale);
        result.spent_ns[overlap ? ACTIVITY_SWAP : ACTIVITY_WAITS] = (int64_t)((ms - cpu) * scale);
        measurements_add(&measurements, id, &result, whole * 1e6, whole * 1e6);
        *array_add(&measurements.baseline_ns) = whole * 1e6 * exp(noise(deviation));
    }
    return measurements;
}

static enum cause verdict_for(double own, double pixels, bool overlap, double deviation)
{
    struct measurements measurements = measure(own, pixels, overlap, deviation);
    enum cause cause = verdict_reach(&measurements).judgement.cause;
    measurements_finish(&measurements);
    return cause;
}

static void the_slower_side_is_named_and_noise_is_admitted(void **state)
{
    (void)state;
    assert_int_equal(verdict_for(9, 1, false, 0.02), CAUSE_OWN_CODE);
    assert_int_equal(verdict_for(1, 9, false, 0.02), CAUSE_PIXELS);
    assert_int_equal(verdict_for(5, 5, false, 0.02), CAUSE_TAKING_TURNS);
    assert_int_equal(verdict_for(7, 10, true, 0.02), CAUSE_PIXELS);
    assert_int_equal(verdict_for(10, 7, true, 0.02), CAUSE_OWN_CODE);
    assert_int_equal(verdict_for(7, 10, true, 0.6), CAUSE_NOISE);
}

/* What a frame spends its milliseconds on, one thing after another. */
struct costs {
    double own, calls, uploads, shading, textures, blending;
};

static struct block_result run_block(struct costs costs, enum experiment_id id, double whole)
{
    uint32_t off = experiments[id].overrides;
    double scale = 1e6 * exp(noise(0.05));
    double shading = costs.shading + (off & OVERRIDE_BIT(TEX2X2) ? 0 : costs.textures);
    double pixels = (off & OVERRIDE_BIT(NULL_FS) ? 0 : shading) + (off & OVERRIDE_BIT(NO_BLEND) ? 0 : costs.blending);
    double covered = off & (OVERRIDE_BIT(NULL_VIEWPORT) | OVERRIDE_BIT(NO_DRAWS)) ? 0
                     : id == EXPERIMENT_HALF_VIEWPORT                             ? 0.25
                                                                                  : 1;
    struct block_result result = {.frames = 1};
    result.spent_ns[ACTIVITY_OWN] = (int64_t)(scale * (costs.own + (id == EXPERIMENT_DELAY ? DELAY_SHARE * whole : 0)));
    result.spent_ns[ACTIVITY_CALLS] = (int64_t)(scale * costs.calls);
    result.spent_ns[ACTIVITY_UPLOADS] = off & OVERRIDE_BIT(NO_UPLOADS) ? 0 : (int64_t)(scale * costs.uploads);
    result.spent_ns[ACTIVITY_SWAP] = (int64_t)(scale * covered * pixels);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        result.ns += result.spent_ns[activity];
    return result;
}

static const char *bound_for(struct costs costs)
{
    double whole = costs.own + costs.calls + costs.uploads + costs.shading + costs.textures + costs.blending;
    struct measurements measurements = {.facts = {.frame_ns = whole * 1e6, .upload_bytes = 1e6}};
    for (int i = 0; i < 6 * EXPERIMENT_COUNT; i++) {
        struct block_result result = run_block(costs, i % EXPERIMENT_COUNT, whole);
        measurements_add(&measurements, i % EXPERIMENT_COUNT, &result, whole * 1e6, whole * 1e6);
        *array_add(&measurements.baseline_ns) = whole * 1e6 * exp(noise(0.05));
    }
    enum cause cause = verdict_reach(&measurements).judgement.cause;
    measurements_finish(&measurements);
    return cause_bound(cause);
}

TEST(the_largest_of_several_costs_is_named)
{
    assert_string_equal(bound_for((struct costs){1, 9, 1, 1, 1, 1}), "draw-calls");
    assert_string_equal(bound_for((struct costs){1, 1, 9, 1, 1, 1}), "upload");
    assert_string_equal(bound_for((struct costs){1, 1, 1, 9, 1, 1}), "fragment");
    assert_string_equal(bound_for((struct costs){1, 1, 1, 1, 9, 1}), "texture");
    assert_string_equal(bound_for((struct costs){1, 1, 1, 1, 1, 9}), "blend");
}

static bool is_in_table(const cJSON *answer, double pct)
{
    const cJSON *row;
    bool found = false;
    cJSON_ArrayForEach(row, json_at(answer, "parts"))
        found |= rint(json_number(row, "pct")) == pct;
    cJSON_ArrayForEach(row, json_at(answer, "experiments"))
        found |= cJSON_IsTrue(json_at(row, "saves")) && rint(json_number(row, "saving_pct")) == pct;
    return found;
}

TEST(the_explanation_quotes_only_the_tables_and_no_noise)
{
    int quoted = 0;
    for (int trial = 0; trial < 40; trial++) {
        double own = 0.5 + 9 * erand48(seed);
        struct measurements measurements = measure(own, 10 - own, trial % 2, 0.04);
        cJSON *answer = cJSON_CreateObject();
        describe_verdict(answer, &measurements);
        const char *text = json_string(answer, "explanation");
        for (const char *sign = text; (sign = strchr(sign + 1, '%')); quoted++)
            assert_true(is_in_table(answer, strtod(memrchr(text, ' ', sign - text) ?: text, NULL)));
        cJSON_Delete(answer);
        measurements_finish(&measurements);
    }
    assert_true(quoted > 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slower_side_is_named_and_noise_is_admitted),
        cmocka_unit_test(the_largest_of_several_costs_is_named),
        cmocka_unit_test(the_explanation_quotes_only_the_tables_and_no_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
