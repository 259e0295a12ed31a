#include "analysis/budget.h"

#include "common/json/json.h"
#include "common/options/settings.h"

static const char *const measure_names[MEASURE_COUNT] = {"frame", "cpu", "gpu"};

static bool parse_limit(char *text, struct limit *limit, struct error *error)
{
    static const char *const statistics[] = {"median", "p95", "p99", "p50"};
    char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, "'%s' is no limit; write one such as p95=16.6, with a decimal point", text);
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

bool budget_judge(const budget *limits, cJSON *summary, struct error *error)
{
    cJSON *items = cJSON_AddArrayToObject(summary, "budget");
    bool all_met = true;
    array_for_each(limit, limits) {
        const cJSON *actual = json_at(json_at(summary, measure_keys[limit->measure]), limit->statistic);
        if (!actual)
            return fail(error,
                        "the budget cannot be judged, since no %s time was measured; let the program end by "
                        "itself or by --frames",
                        measure_names[limit->measure]);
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
