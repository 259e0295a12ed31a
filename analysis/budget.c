#include "analysis/budget.h"

#include <inttypes.h>

#include "common/json/json.h"
#include "common/options/settings.h"

static const char *const measure_names[MEASURE_COUNT] = {"frame", "cpu", "gpu"};

static bool parse_limit(char *text, struct limit *limit, struct error *error)
{
    static const char *const statistics[] = {"median", "p95", "p99", "p50"};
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
    *limit = (struct limit){measure, statistics[statistic % 3], 0};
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

static bool check_measured(const cJSON *summary, enum measure measure, struct error *error)
{
    double measured = json_optional_number(json_at(summary, measure_keys[measure]), "frames");
    double all = json_optional_number(json_at(summary, measure_keys[MEASURE_FRAME]), "frames");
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

bool budget_judge(const budget *limits, uint64_t unreached_frames, cJSON *summary, struct error *error)
{
    if (unreached_frames && json_at(summary, "frames"))
        return fail(error,
                    "the budget cannot be judged, since the program ended after %.0f of %" PRIu64
                    " frames; let it run longer, or give fewer --frames",
                    json_number(summary, "frames"), unreached_frames);
    cJSON *items = cJSON_AddArrayToObject(summary, "budget");
    bool all_met = true;
    array_for_each(limit, limits) {
        if (!check_measured(summary, limit->measure, error))
            return false;
        const cJSON *actual = json_at(json_at(summary, measure_keys[limit->measure]), limit->statistic);
        char *name = text_format("%s.%s", measure_names[limit->measure], limit->statistic);
        cJSON *item = json_add_item(items);
        json_add_text(item, "limit", name);
        cJSON_AddNumberToObject(item, "limit_ms", limit->ms);
        cJSON_AddNumberToObject(item, "actual_ms", actual->valuedouble);
        cJSON_AddBoolToObject(item, "met", actual->valuedouble <= limit->ms);
        all_met &= actual->valuedouble <= limit->ms;
        free(name);
    }
    cJSON_AddBoolToObject(summary, "budget_met", all_met);
    return true;
}
