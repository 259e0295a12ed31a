/* Two profiles, and the verdict on them. */
#include "analysis/compare/runs.h"

#include <math.h>

#include "common/base/clock.h"
#include "profiler/report/caveats.h"
#include "profiler/threads/parts.h"

enum { LEAST_FRAMES = 20 };
#define LEAST_RUN_NS (100 * NS_PER_MS)
#define EXPLAINED 0.05       /* if functions' times moved by this share of a frame, they explain the change, */
#define NOISE_EXPLAINED 0.03 /* and at most this much noise is assumed */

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

/* The time on the critical path of all threads with this name. */
struct path_row {
    const char *thread;
    double ns[2];
};

static int longest_first(const void *a, const void *b)
{
    const struct path_row *x = a, *y = b;
    return ORDER(y->ns[AFTER], x->ns[AFTER]) ?: ORDER(y->ns[BEFORE], x->ns[BEFORE]) ?: strcmp(x->thread, y->thread);
}

static void add_paths(struct run_side sides[2], cJSON *answer)
{
    static const char *const keys[2][2] = {{"before_pct", "before_ms"}, {"after_pct", "after_ms"}};
    AUTO_FREE ARRAY(struct path_row) rows = {0};
    double length_ns[2];
    for (int side = BEFORE; side <= AFTER; side++) {
        struct path path;
        path_init(&path, open_profile_schedule(&sides[side].opened, NULL), &sides[side].selection);
        length_ns[side] = (double)(path.to_ns - path.from_ns);
        array_for_each(step, &path.steps) {
            const char *name =
                step->thread == GPU_THREAD ? "GPU" : thread_name(sides[side].opened.profile, step->thread);
            size_t row = 0;
            while (row < rows.count && strcmp(rows.items[row].thread, name) != 0)
                row++;
            if (row == rows.count)
                *array_add(&rows) = (struct path_row){.thread = name};
            rows.items[row].ns[side] += (double)(step->end_ns - step->start_ns);
        }
        path_finish(&path);
    }
    array_sort(&rows, longest_first);
    cJSON *list = cJSON_AddArrayToObject(answer, "critical_path");
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(list);
        json_add_text(item, "thread", row->thread);
        for (int side = BEFORE; side <= AFTER; side++) {
            json_add_share(item, keys[side][0], row->ns[side], length_ns[side]);
            json_add_time(item, keys[side][1], (int64_t)(row->ns[side] / sides[side].units));
        }
    }
}

static double as_percent(double log_ratio)
{
    return round(10000 * expm1(log_ratio)) / 100;
}

static const char *why_inconclusive(const struct run_side sides[2], bool by_frames)
{
    for (int side = BEFORE; side <= AFTER && !by_frames; side++) {
        if (sides[side].opened.profile->run.was_stopped || sides[side].opened.profile->run.was_cut_off)
            return "A run was stopped, so its length means nothing, and one has fewer than 20 frames to go by.";
        if (sides[side].opened.profile->run.length_ns < LEAST_RUN_NS)
            return "A run of under 0.1 s is too short to compare.";
    }
    return NULL;
}

static enum comparison_verdict verdict_for(double log_ratio, double margin, double noise)
{
    if (fabs(log_ratio) > margin)
        return log_ratio > 0 ? FOUND_SLOWER : FOUND_FASTER;
    return fabs(log_ratio) > 2 * log1p(noise) ? FOUND_INCONCLUSIVE : FOUND_NO_DIFFERENCE;
}

static void name_cause(struct comparison *comparison, const struct function_changes *changes, bool by_frames)
{
    const struct function_change *slower = &changes->most_slowed, *faster = &changes->most_sped_up;
    bool is_decided = comparison->verdict == FOUND_SLOWER || comparison->verdict == FOUND_FASTER;
    bool blames_slower = is_decided ? comparison->verdict == FOUND_SLOWER : slower->ms >= -faster->ms;
    const struct function_change *cause = blames_slower ? slower : faster;
    if (cause->name)
        bytes_printf(&comparison->explanation, "%s %.100s takes %+.2f ms%s.",
                     is_decided ? ", above all since" : ". Still,", cause->name, cause->ms,
                     by_frames ? " a frame" : "");
    else
        bytes_printf(&comparison->explanation,
                     is_decided ? ". No function stands out: all changed alike, or the change is in waiting."
                                : ", and no function stands out.");
}

static void judge(struct comparison *comparison, const struct run_side sides[2], bool by_frames)
{
    cJSON *answer = comparison->answer;
    double log_ratio = log(sides[AFTER].unit_ms / sides[BEFORE].unit_ms);
    double within_runs = by_frames ? estimate_margin(add_frame_changes(sides, answer), CONFIDENCE_95) : 0;
    struct function_changes changes = add_function_changes(comparison, sides);
    double moved = changes.moved_ms / sides[BEFORE].unit_ms;
    bool is_explained = fabs(moved) >= EXPLAINED && moved * log_ratio > 0;
    double noise = is_explained ? fmin(NOISE_EXPLAINED, comparison->noise) : comparison->noise;
    double margin = hypot(within_runs, log1p(noise));
    const char *doubt = why_inconclusive(sides, by_frames);
    comparison->verdict = doubt ? FOUND_INCONCLUSIVE : verdict_for(log_ratio, margin, noise);
    comparison->change_pct = as_percent(log_ratio);
    json_add_text(answer, "unit", by_frames ? "frame" : "run");
    cJSON_AddNumberToObject(answer, "before_ms", sides[BEFORE].unit_ms);
    cJSON_AddNumberToObject(answer, "after_ms", sides[AFTER].unit_ms);
    if (doubt) {
        bytes_printf(&comparison->explanation, "%s", doubt);
    } else {
        double low_pct = as_percent(log_ratio - margin), high_pct = as_percent(log_ratio + margin);
        cJSON_AddNumberToObject(answer, "change_pct", comparison->change_pct);
        cJSON_AddNumberToObject(answer, "low_pct", low_pct);
        cJSON_AddNumberToObject(answer, "high_pct", high_pct);
        bytes_printf(&comparison->explanation, "%s takes %+.1f%% (%+.1f to %+.1f%%, with the noise between runs)",
                     by_frames ? "A frame" : "The run", comparison->change_pct, low_pct, high_pct);
        name_cause(comparison, &changes, by_frames);
    }
    json_add_text(answer, "explanation", bytes_text(&comparison->explanation));
}

/* A faster program draws as many frames in less time, or more in the same time. One that gave up has less of both. */
static bool ended_early(const struct profile *profile, const struct profile *other)
{
    const struct run *run = &profile->run;
    return run->ended_early || (run->exit_status && run->exit_status != other->run.exit_status) ||
           (!run->was_stopped && profile->frames.count < other->frames.count / 2 &&
            run->length_ns < other->run.length_ns);
}

static bool compare_open_runs(struct comparison *comparison, struct run_side sides[2], struct error *error)
{
    const struct run *before = &sides[BEFORE].opened.profile->run, *after = &sides[AFTER].opened.profile->run;
    if (!runs_share_code(sides))
        return fail(error,
                    "%s and %s have nothing in common: no program or function of one is in the other; give two runs of "
                    "one program",
                    comparison->paths[BEFORE], comparison->paths[AFTER]);
    bool by_frames =
        MIN(keep_later_frames(&sides[BEFORE].selection), keep_later_frames(&sides[AFTER].selection)) >= LEAST_FRAMES;
    for (int side = BEFORE; side <= AFTER; side++) {
        const struct profile *profile = sides[side].opened.profile, *other = sides[!side].opened.profile;
        if (ended_early(profile, other))
            error_set(&comparison->gap,
                      "the program of %s failed or ended early, with status %u after %zu frames; see that it "
                      "runs to its end, and record both with the same --frames",
                      comparison->paths[side], profile->run.exit_status, profile->frames.count);
        weigh_side(&sides[side], by_frames);
        comparison_add_side(comparison, side, profile_answer(profile), profile->run.was_cut_off);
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

bool compare_runs(struct comparison *comparison, struct error *error)
{
    struct run_side sides[2] = {0};
    bool done = true;
    for (int side = BEFORE; side <= AFTER && done; side++)
        done = open_profile_read(&sides[side].opened, comparison->paths[side], NULL, error) &&
               selection_init(&sides[side].selection, sides[side].opened.profile, NULL, error);
    done = done && compare_open_runs(comparison, sides, error);
    for (int side = BEFORE; side <= AFTER; side++) {
        array_finish(&sides[side].frame_ms);
        weights_finish(&sides[side].weights);
        selection_finish(&sides[side].selection);
        open_profile_close(&sides[side].opened);
    }
    return done;
}
