#include "analysis/budget.h"

#include <inttypes.h>

#include "common/json/json.h"
#include "common/options/settings.h"

static const char *const statistics[] = {"median", "p95", "p99", "p50"}; /* p50 is the median too */

static bool parse_limit(char *text, struct limit *limit, struct error *error)
{
    char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, "'%s' is not a limit; write one such as p95=16.6, with a decimal point", text);
    *equals = '\0';
    char *dot = strchr(text, '.');
    if (dot)
        *dot = '\0';
    int measure = MEASURE_FRAME, statistic;
    if ((dot && !parse_choice(text, "time", measure_names, MEASURE_COUNT, &measure, error)) ||
        !parse_choice(dot ? dot + 1 : text, "statistic", statistics, LENGTH(statistics), &statistic, error))
        return false;
    *limit = (struct limit){measure, statistic % 3, 0};
    return parse_amount(equals + 1, "ms", &limit->ms, error);
}

bool budget_parse(const char *text, budget *limits, struct error *error)
{
    char *list = text_copy(text), *rest = list;
    bool parsed = true;
    for (char *item; parsed && (item = strsep(&rest, ","));)
        parsed = parse_limit(item, array_add(limits), error);
    free(list);
    return parsed;
}

/* GPU times come a few frames late, so those of a run's last frames may be missing. */
enum { MOST_LATE_FRAMES = 8 };

static bool check_measured(const struct report *report, enum measure measure, struct error *error)
{
    double measured = report ? (double)report->groups[0].measures[measure].frames : 0;
    double all = report ? (double)report->groups[0].measures[MEASURE_FRAME].frames : 0;
    if (measured == 0)
        return fail(error, "the budget cannot be judged, since no %s time was measured; %s", measure_names[measure],
                    all > 0 ? "see `glspy doctor`, or leave that limit out"
                            : "let the program end by itself or by --frames, and later than any --after");
    return measured >= (all - MOST_LATE_FRAMES) / 2 ||
           fail(error,
                "the budget cannot be judged, since the %s time is known for only %.0f of %.0f frames; see `glspy "
                "doctor`, or leave that limit out",
                measure_names[measure], measured, all);
}

/* An upper bound can show that a limit is met, but not that it is missed. A few among many frames change nothing. */
static bool check_miss_is_certain(const struct frame_group *group, const struct limit *limit, struct error *error)
{
    double bounds = group->frames_by_gpu_note[GPU_NOTE_UPPER_BOUND], all = (double)group->measures[MEASURE_GPU].frames;
    double share_above = (double[]){0.5, 0.05, 0.01}[limit->statistic];
    return limit->measure != MEASURE_GPU || bounds < all * share_above / 2 ||
           fail(error,
                "the budget cannot be judged, since the gpu time is over its limit, but is only an upper bound in %.0f "
                "of %.0f frames; limit the frame time instead",
                bounds, all);
}

bool budget_judge(const budget *limits, const struct launch *launch, cJSON *summary, bool *is_met, struct error *error)
{
    const struct report *report = launch_report(launch, REPORT_SUMMARY);
    if (report && launch_unreached_frames(launch))
        return fail(error,
                    "the budget cannot be judged, since the program ended after %" PRIu64 " of %" PRIu64
                    " frames; let it run longer, or give fewer --frames",
                    report->frames, launch_unreached_frames(launch));
    cJSON *items = cJSON_AddArrayToObject(summary, "budget");
    *is_met = true;
    array_for_each(limit, limits) {
        if (!check_measured(report, limit->measure, error) || !report)
            return false;
        const struct measure_summary *times = &report->groups[0].measures[limit->measure];
        double actual_ms = (double[]){times->median_ms, times->p95_ms, times->p99_ms}[limit->statistic];
        if (actual_ms > limit->ms && !check_miss_is_certain(&report->groups[0], limit, error))
            return false;
        AUTO_FREE char *name = text_format("%s.%s", measure_names[limit->measure], statistics[limit->statistic]);
        cJSON *item = json_add_item(items);
        json_add_text(item, "limit", name);
        cJSON_AddNumberToObject(item, "limit_ms", limit->ms);
        cJSON_AddNumberToObject(item, "actual_ms", actual_ms);
        cJSON_AddBoolToObject(item, "met", actual_ms <= limit->ms);
        *is_met &= actual_ms <= limit->ms;
    }
    cJSON_AddBoolToObject(summary, "budget_met", *is_met);
    return true;
}
