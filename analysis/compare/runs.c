/* Two profiles, and the verdict on them. */
#include "analysis/compare/runs.h"

#include <math.h>

#include "common/base/clock.h"
#include "profiler/report/caveats.h"
#include "profiler/threads/parts.h"

enum { LEAST_FRAMES = 20 };
#define LEAST_RUN_NS (100 * NS_PER_MS)
#define EXPLAINED 0.05 /* of a frame: functions that moved this much are no noise */
#define NOISE_EXPLAINED 0.03

/* The first frame holds the program's start. */
static size_t keep_later_frames(struct selection *selection)
{
    if (selection->frames.count && selection->frames.items[0]->number == 0)
        memmove(selection->frames.items, selection->frames.items + 1,
                --selection->frames.count * sizeof *selection->frames.items);
    return selection->frames.count;
}

static void weigh_side(struct run_side *side, bool by_frames)
{
    struct selection *selection = &side->selection;
    side->units = by_frames ? (double)selection->frames.count : 1;
    if (by_frames) {
        selection->from_ns = frame_start_ns(selection->frames.items[0]);
        selection->to_ns = (*array_last(&selection->frames))->end_ns;
        selection->is_whole_run = false;
        array_for_each(frame, &selection->frames)
            *array_add(&side->frame_ms) = ns_to_ms(MAX(1, (*frame)->length_ns));
    }
    side->unit_ms = by_frames ? mean_of(side->frame_ms.items, side->frame_ms.count)
                              : ns_to_ms(MAX(1, selection->to_ns - selection->from_ns));
    selection_weigh(selection, &side->weights);
}

static cJSON *row_of_thread(cJSON *list, const char *name)
{
    cJSON *item;
    cJSON_ArrayForEach(item, list)
        if (strcmp(json_string(item, "thread"), name) == 0)
            return item;
    json_add_text(item = json_add_item(list), "thread", name);
    for (const char *const *key = (const char *[]){"before_pct", "after_pct", "before_ms", "after_ms", NULL}; *key;
         key++)
        cJSON_AddNumberToObject(item, *key, 0);
    return item;
}

/* Threads go by their names. */
static void add_paths(struct run_side sides[2], cJSON *answer)
{
    static const char *const keys[2][2] = {{"before_pct", "before_ms"}, {"after_pct", "after_ms"}};
    cJSON *list = cJSON_AddArrayToObject(answer, "critical_path");
    for (int side = AFTER; side >= BEFORE; side--) {
        cJSON *own = cJSON_CreateObject();
        const cJSON *thread;
        struct path path;
        path_init(&path, study_schedule(&sides[side].study, NULL), &sides[side].selection);
        path_describe_threads(&path, own);
        cJSON_ArrayForEach(thread, json_at(own, "critical_path")) {
            cJSON *row = row_of_thread(list, json_string(thread, "thread"));
            json_increase(row, keys[side][0], json_number(thread, "pct"));
            json_increase(row, keys[side][1], json_number(thread, "ms") / sides[side].units);
        }
        path_finish(&path);
        cJSON_Delete(own);
    }
}

static double as_percent(double log_ratio)
{
    return round(10000 * expm1(log_ratio)) / 100;
}

static const char *why_inconclusive(const struct run_side sides[2], bool by_frames)
{
    for (int side = BEFORE; side <= AFTER && !by_frames; side++) {
        if (sides[side].study.profile->run.was_stopped || sides[side].study.profile->run.was_cut_off)
            return "One run was stopped, and one has fewer than 20 frames, so there is no time to compare.";
        if (sides[side].study.profile->run.length_ns < LEAST_RUN_NS)
            return "A run of under 0.1 s is too short to compare.";
    }
    return NULL;
}

static const char *verdict_for(double log_ratio, double margin, double noise)
{
    if (fabs(log_ratio) > margin)
        return log_ratio > 0 ? "slower" : "faster";
    return fabs(log_ratio) > 2 * log1p(noise) ? "inconclusive" : "no difference";
}

static void explain(const cJSON *answer, bool by_frames, const char *verdict, struct bytes *text)
{
    const cJSON *item, *culprit = NULL;
    bool is_undecided = strcmp(verdict, "slower") != 0 && strcmp(verdict, "faster") != 0;
    double change = json_number(answer, "change_pct");
    cJSON_ArrayForEach(item, json_at(answer, "functions"))
        if (!culprit && cJSON_IsTrue(json_at(item, "changed")) &&
            (is_undecided || json_number(item, "change_ms") * change > 0))
            culprit = item;
    bytes_printf(text, "%s takes %+.1f%% (%+.1f to %+.1f%%, with the noise between runs)",
                 by_frames ? "A frame" : "The run", change, json_number(answer, "low_pct"),
                 json_number(answer, "high_pct"));
    if (culprit)
        bytes_printf(text, "%s %.100s takes %+.2f ms%s.", is_undecided ? ". Still," : ", above all since",
                     json_string(culprit, "name"), json_number(culprit, "change_ms"), by_frames ? " a frame" : "");
    else
        bytes_printf(text, is_undecided ? ", and no function stands out."
                                        : ". No function stands out: all changed alike, or the change is in waiting.");
}

static void judge(const struct comparison *comparison, const struct run_side sides[2], bool by_frames)
{
    cJSON *answer = comparison->answer;
    double log_ratio = log(sides[AFTER].unit_ms / sides[BEFORE].unit_ms);
    double within_runs = by_frames ? estimate_margin(add_frame_changes(sides, answer), CONFIDENCE_95) : 0;
    double moved = add_function_changes(comparison, sides) / sides[BEFORE].unit_ms;
    bool is_explained = fabs(moved) >= EXPLAINED && moved * log_ratio > 0;
    double margin =
        hypot(within_runs, log1p(is_explained ? fmin(NOISE_EXPLAINED, comparison->noise) : comparison->noise));
    const char *doubt = why_inconclusive(sides, by_frames);
    const char *verdict = doubt ? "inconclusive" : verdict_for(log_ratio, margin, comparison->noise);
    struct bytes text = {0};
    json_add_text(answer, "verdict", verdict);
    json_add_text(answer, "unit", by_frames ? "frame" : "run");
    cJSON_AddNumberToObject(answer, "before_ms", sides[BEFORE].unit_ms);
    cJSON_AddNumberToObject(answer, "after_ms", sides[AFTER].unit_ms);
    if (!doubt) {
        cJSON_AddNumberToObject(answer, "change_pct", as_percent(log_ratio));
        cJSON_AddNumberToObject(answer, "low_pct", as_percent(log_ratio - margin));
        cJSON_AddNumberToObject(answer, "high_pct", as_percent(log_ratio + margin));
        explain(answer, by_frames, verdict, &text);
    }
    json_add_text(answer, "explanation", doubt ?: bytes_text(&text));
    bytes_finish(&text);
}

static bool compare_open_runs(const struct comparison *comparison, struct run_side sides[2], struct error *error)
{
    const struct run *before = &sides[BEFORE].study.profile->run, *after = &sides[AFTER].study.profile->run;
    if (!runs_share_code(sides))
        return fail(error,
                    "%s and %s have nothing in common: no program or function of one is in the other; give two runs of "
                    "one program",
                    comparison->paths[BEFORE], comparison->paths[AFTER]);
    bool by_frames =
        MIN(keep_later_frames(&sides[BEFORE].selection), keep_later_frames(&sides[AFTER].selection)) >= LEAST_FRAMES;
    for (int side = BEFORE; side <= AFTER; side++) {
        weigh_side(&sides[side], by_frames);
        comparison_add_side(comparison, side, profile_answer(sides[side].study.profile));
    }
    if (before->method != after->method || before->sees_kernel != after->sees_kernel ||
        before->has_counts != after->has_counts || before->has_waits != after->has_waits ||
        before->cores != after->cores || before->period_ns != after->period_ns)
        json_add_line(comparison->answer, "warnings",
                      "the two were recorded in different ways or on different numbers of cores, "
                      "which alone can make a difference");
    judge(comparison, sides, by_frames);
    if (before->has_waits && after->has_waits)
        add_paths(sides, comparison->answer);
    return true;
}

bool compare_runs(const struct comparison *comparison, struct error *error)
{
    struct run_side sides[2] = {0};
    bool done = true;
    for (int side = BEFORE; side <= AFTER && done; side++)
        done = study_open(&sides[side].study, comparison->paths[side], NULL, error) &&
               selection_init(&sides[side].selection, sides[side].study.profile, NULL, error);
    done = done && compare_open_runs(comparison, sides, error);
    for (int side = BEFORE; side <= AFTER; side++) {
        array_finish(&sides[side].frame_ms);
        weights_finish(&sides[side].weights);
        selection_finish(&sides[side].selection);
        study_close(&sides[side].study);
    }
    return done;
}
