/* Diagnoses simulated programs with seeded noise, and holds each answer against the truth and against its own table of
 * experiments. */
#include "unit.h"

#include <math.h>

#include "analysis/diagnose/wording.h"
#include "common/json/json.h"

static unsigned short seed[3] = {4, 5, 6};

/* Milliseconds of a frame. */
struct program {
    double own, calls, sleep;
    double page, worker; /* the own code of a second thread that calls GL, and of one that does not */
    double vertices, shading, texels, filtering, blending;
    bool overlaps;  /* the GPU works beside the thread, not after it */
    double limiter; /* the least that a frame takes */
    bool spins;     /* while the limiter waits */
    double refresh; /* of the display, or 0 without a window */
    struct sampled_textures textures;
};

static double gpu_ms(const struct program *program, struct experiment experiment)
{
#define UNLESS(override, ms) (experiment.overrides & OVERRIDE_BIT(override) ? 0 : (ms))
    double textures = UNLESS(TEX2X2, program->texels + UNLESS(NO_FILTER, program->filtering));
    double pixels = UNLESS(NULL_FS, program->shading + textures) + UNLESS(NO_BLEND, program->blending);
    pixels /= experiment.probes & PROBE_HALF_VIEWPORT ? 4 : 1;
    return UNLESS(NO_DRAWS, UNLESS(NULL_VIEWPORT, pixels) + UNLESS(ONE_PRIMITIVE, program->vertices));
}

static struct block_result run_frame(const struct program *program, enum experiment_id id, double delay, double scale)
{
    struct experiment experiment = experiments[id];
    bool drains = experiment.probes & PROBE_DRAIN, delays_page = experiment.probes & PROBE_DELAY_OTHERS;
    double gpu = gpu_ms(program, experiment), page = program->page + (delays_page ? delay : 0);
    double asleep = program->sleep + (delays_page ? 0 : delay), cpu = program->own + program->calls + asleep;
    double busy = program->overlaps && !drains ? fmax(cpu, gpu) : cpu + gpu;
    double ms = fmax(fmax(busy, program->limiter), fmax(program->page > 0 ? page : 0, program->worker));
    double limited = ms - busy;
    if (program->refresh > 0 && id >= EXPERIMENT_VSYNC && id <= EXPERIMENT_VSYNC_DELAY)
        ms = program->refresh * ceil(ms / program->refresh);
    struct block_result result = {.frames = 1, .ns = (int64_t)(scale * ms), .gl_threads = 1 + (program->page > 0)};
    result.spent_ns[ACTIVITY_OWN] = (int64_t)(scale * (program->own + (program->spins ? limited : 0)));
    result.spent_ns[ACTIVITY_ASLEEP] = (int64_t)(scale * (asleep + (program->spins ? 0 : limited)));
    result.spent_ns[ACTIVITY_CALLS] = (int64_t)(scale * program->calls);
    result.spent_ns[drains ? ACTIVITY_DRAINING : ACTIVITY_SWAP] = (int64_t)(scale * (busy - cpu));
    result.cpu_ns = (int64_t)(1e6 * (program->own + program->calls + (program->spins ? limited : 0)));
    result.others_spent_ns[ACTIVITY_OWN] = (int64_t)(scale * program->page);
    result.other_threads_ns = (int64_t)(scale * (program->page + program->worker));
    return result;
}

static double noisy_scale(double noise)
{
    return 1e6 * exp(noise * (erand48(seed) + erand48(seed) - 1));
}

/* The caller deletes the answer. */
static cJSON *diagnose(struct program program, double noise)
{
    double frame_ns = (double)run_frame(&program, EXPERIMENT_NOTHING, 0, 1e6).ns;
    struct measurements measurements = {
        .facts = {.frame_ns = frame_ns, .has_window = program.refresh > 0, .textures = program.textures}};
    measurements.baseline_cpu_ns = (double)run_frame(&program, EXPERIMENT_NOTHING, 0, 1e6).cpu_ns;
    for (int round = 0; round < 7; round++) {
        struct estimates estimates;
        struct readings readings;
        estimates_make(&estimates, &measurements);
        readings_take(&readings, &estimates, NULL);
        unsigned wanted = experiments_wanted(&readings, &measurements.facts);
        for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++) {
            if (!(wanted >> id & 1))
                continue;
            double delay = experiment_delay(id, &readings) * frame_ns / 1e6;
            struct block_result result = run_frame(&program, id, delay, noisy_scale(noise));
            measurements_add(&measurements, id, &result, frame_ns, frame_ns);
            *array_add(&measurements.baseline_ns) = frame_ns / 1e6 * noisy_scale(noise);
        }
    }
    cJSON *answer = cJSON_CreateObject();
    describe_verdict(answer, &measurements);
    measurements_finish(&measurements);
    return answer;
}

static void check_bound(struct program program, const char *bound)
{
    cJSON *answer = diagnose(program, 0.02);
    assert_string_equal(json_string(answer, "bound"), bound);
    cJSON_Delete(answer);
}

static void check_pace(struct program program, const char *bound, double headroom_pct, const char *next_limit)
{
    cJSON *answer = diagnose(program, 0.02);
    assert_string_equal(json_string(answer, "bound"), bound);
    assert_float_equal(json_number(answer, "headroom_pct"), headroom_pct, 4);
    assert_string_equal(json_string(answer, "next_limit"), next_limit);
    cJSON_Delete(answer);
}

TEST(a_paced_program_gets_its_headroom_and_its_next_limit)
{
    check_pace((struct program){2, .shading = 1, .limiter = 20}, "paced", 85, "cpu");
    check_pace((struct program){1, .calls = 12, .limiter = 20}, "paced", 35, "draw-calls");
    check_pace((struct program){1, .shading = 14, .overlaps = true, .limiter = 20}, "paced", 27, "fragment");
    check_pace((struct program){1, .vertices = 6, .shading = 2, .limiter = 20}, "paced", 55, "vertex");
    check_pace((struct program){4, .limiter = 20, .spins = true}, "paced", 80, "cpu");
    check_pace((struct program){1, .page = 9, .limiter = 20}, "paced", 50, "cpu");
    check_pace((struct program){2, .sleep = 18}, "paced", 90, "cpu");
    check_pace((struct program){1, .shading = 4, .refresh = 16.7}, "vsync", 70, "fragment");
    check_bound((struct program){1, .shading = 24, .limiter = 20}, "fragment");
    /* It sleeps for much of the frame, and less drawing saves only a sixth. */
    check_bound((struct program){1, .sleep = 11, .shading = 12, .limiter = 20}, "inconclusive");
}

TEST(a_program_that_misses_refreshes_is_not_said_to_keep_up)
{
    static const double rates[] = {60, 75, 90, 120, 144, 240};
    for (const double *hz = rates; hz < rates + LENGTH(rates); hz++) {
        double refresh = 1000 / *hz;
        check_bound((struct program){0.7 * refresh, .refresh = refresh}, "vsync");
        check_bound((struct program){1.3 * refresh, .refresh = refresh}, "cpu");
        check_bound((struct program){2.3 * refresh, .refresh = refresh}, "cpu");
        check_bound((struct program){0.1, .shading = 1.3 * refresh, .refresh = refresh}, "fragment");
    }
}

TEST(the_thread_that_holds_the_frame_up_is_named)
{
    check_bound((struct program){1, .page = 16, .shading = 4}, "cpu");
    check_bound((struct program){1, .worker = 16, .shading = 4}, "cpu");
    check_bound((struct program){1, .page = 4, .shading = 16}, "fragment");
    /* Without pixels these frames are a fifth shorter, and the thread that swaps has time to spare. */
    cJSON *answer = diagnose((struct program){1, .sleep = 15, .shading = 20, .overlaps = true}, 0.02);
    assert_string_equal(json_string(answer, "bound"), "fragment");
    assert_non_null(strstr(json_string(answer, "explanation"), "beside the drawing"));
    cJSON_Delete(answer);
}

TEST(a_thread_that_never_waits_is_named_on_a_busy_machine)
{
    for (int trial = 0; trial < 10; trial++) {
        cJSON *answer = diagnose((struct program){20, .shading = 0.2}, 0.6);
        assert_string_equal(json_string(answer, "bound"), "cpu");
        cJSON_Delete(answer);
    }
}

static void check_advice(struct program program, const char *first, const char *const *absent)
{
    cJSON *answer = diagnose(program, 0.02);
    const char *advice = json_string(answer, "advice");
    assert_memory_equal(advice, first, strlen(first));
    for (; *absent; absent++)
        assert_null(strstr(advice, *absent));
    cJSON_Delete(answer);
}

TEST(advice_names_what_saved_time)
{
    check_advice((struct program){1, .shading = 1, .texels = 1, .filtering = 16, .textures = {1, 0, 0, 16}},
                 "Lower the anisotropic", (const char *[]){"mipmaps", "compress", "shaders", "Blend", NULL});
    check_advice((struct program){1, .texels = 16, .textures = {1, 1, 0, 16}},
                 "Shrink the costliest draws' textures, give them mipmaps",
                 (const char *[]){"filter", "compress", "shaders", NULL});
    check_advice((struct program){1, .shading = 16}, "Shorten", (const char *[]){"filter", "textures", "Blend", NULL});
    check_advice((struct program){1, .blending = 16}, "Blend", (const char *[]){"shaders", "textures", NULL});
    check_advice((struct program){16, .shading = 5}, "Find the function", (const char *[]){"will not help", NULL});
}

/* The value of `key` in the row that has this name, or 0. */
static double figure(const cJSON *answer, const char *table, const char *name, const char *key)
{
    json_for_each(row, answer, table)
        if (strcmp(row->child->valuestring, name) == 0)
            return json_number(row, key);
    return 0;
}

static double saves(const cJSON *answer, const char *experiment)
{
    return figure(answer, "experiments", experiment, "saving_pct");
}

static void check_against_experiments(const cJSON *answer)
{
    const char *bound = json_string(answer, "bound"), *advice = json_string(answer, "advice");
    double removed = fmax(saves(answer, "floor"), fmax(saves(answer, "no-geometry"), saves(answer, "null-viewport")));
    double drawing = figure(answer, "parts", "fragment", "pct") + figure(answer, "parts", "vertex", "pct");
    if (strstr("fragment texture blend vertex", bound))
        assert_true(removed >= 10 && drawing <= removed + 1);
    if (strcmp(bound, "texture") == 0)
        assert_true(fmax(saves(answer, "tex2x2"), saves(answer, "no-filter")) >= 10);
    if (strcmp(bound, "blend") == 0)
        assert_true(saves(answer, "no-blend") >= 10);
    if (strstr("cpu draw-calls paced", bound))
        assert_true(removed < 60);
    static const char *const needs[][2] = {{"Shorten", "null-fs"},      {"textures", "tex2x2"},
                                           {"filter", "no-filter"},     {"Blend", "no-blend"},
                                           {"vertices", "no-geometry"}, {"fewer pixels", "half-viewport"}};
    for (size_t i = 0; i < LENGTH(needs); i++)
        assert_true(!strstr(advice, needs[i][0]) || saves(answer, needs[i][1]) >= 5);
}

static double random_ms(double chance)
{
    return erand48(seed) < chance ? 20 * erand48(seed) : 0;
}

TEST(no_verdict_and_no_advice_contradicts_the_experiments)
{
    enum { TRIALS = 150 };
    int conclusive = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct program program = {.own = 0.2, .overlaps = trial % 2};
        double *costs[] = {&program.own,     &program.calls,     &program.sleep,    &program.page,
                           &program.worker,  &program.vertices,  &program.shading,  &program.texels,
                           &program.limiter, &program.filtering, &program.blending, &program.refresh};
        for (size_t i = 0; i < LENGTH(costs); i++)
            *costs[i] += random_ms(0.25);
        cJSON *answer = diagnose(program, 0.1 * erand48(seed));
        check_against_experiments(answer);
        conclusive += strcmp(json_string(answer, "bound"), "inconclusive") != 0;
        cJSON_Delete(answer);
    }
    assert_in_range(conclusive, TRIALS * 2 / 3, TRIALS);
}

/* A real program need not behave like any model, so here the readings are arbitrary. */
TEST(the_invariant_holds_for_any_readings)
{
    int contradicted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct readings readings = {.has_run = ~0u, .other_threads = erand48(seed)};
        struct facts facts = {.frame_ns = 1e7, .upload_bytes = 1e6, .gl_threads = 1 + trial % 2};
        for (int id = 0; id < EXPERIMENT_COUNT; id++) {
            readings.ratio[id] = erand48(seed) < 0.6 ? 0.8 + 0.4 * erand48(seed) : 0.01 + erand48(seed);
            for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
                readings.spent[id][activity] = pow(erand48(seed), 3);
        }
        struct judgement judgement = judge(&readings, &facts);
        double removed = 1 - fmin(readings.ratio[EXPERIMENT_FLOOR],
                                  fmin(readings.ratio[EXPERIMENT_NO_PIXELS], readings.ratio[EXPERIMENT_NO_GEOMETRY]));
        if (cause_is_pixels(judgement.cause) || judgement.cause == CAUSE_VERTICES)
            assert_true(removed >= 0.1 && judgement.parts[judgement.first] <= removed + 1e-9);
        if (cause_is_cpu(judgement.cause))
            assert_true(removed < 0.75);
        if (judgement.cause == CAUSE_OWN_PACE)
            assert_true(removed < 0.25 && readings.ratio[EXPERIMENT_DELAY] < 1.2);
        contradicted += judgement.cause == CAUSE_CONTRADICTED;
    }
    assert_true(contradicted > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paced_program_gets_its_headroom_and_its_next_limit),
        cmocka_unit_test(a_program_that_misses_refreshes_is_not_said_to_keep_up),
        cmocka_unit_test(the_thread_that_holds_the_frame_up_is_named),
        cmocka_unit_test(a_thread_that_never_waits_is_named_on_a_busy_machine),
        cmocka_unit_test(advice_names_what_saved_time),
        cmocka_unit_test(no_verdict_and_no_advice_contradicts_the_experiments),
        cmocka_unit_test(the_invariant_holds_for_any_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
