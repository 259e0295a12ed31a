#include "analysis/run_summary.h"

#include "common/gl/gpu_timer.h"
#include "replay/json.h"

static cJSON *describe(const struct measure_summary *measure)
{
    if (measure->frames == 0)
        return cJSON_CreateNull();
    cJSON *item = cJSON_CreateObject();
    cJSON_AddNumberToObject(item, "median", measure->median_ms);
    cJSON_AddNumberToObject(item, "p95", measure->p95_ms);
    cJSON_AddNumberToObject(item, "p99", measure->p99_ms);
    cJSON_AddNumberToObject(item, "worst_percent", measure->worst_percent_ms);
    json_add_count(item, "frames", measure->frames);
    return item;
}

cJSON *run_summary(const struct launch *launch)
{
    const struct report *report = launch_report(launch, REPORT_SUMMARY);
    cJSON *answer = cJSON_CreateObject();
    json_add_count(answer, "status", launch->status);
    if (!report)
        return answer;
    json_add_count(answer, "pid", report->pid);
    json_add_text(answer, "renderer", report->text);
    json_add_count(answer, "frames", report->frames);
    cJSON_AddNumberToObject(answer, "draws_per_frame", report->draws_per_frame);
    json_add_text(answer, "gpu_method", gpu_method_names[report->gpu_method % GPU_METHOD_COUNT]);
    for (int i = 0; i < MEASURE_COUNT; i++)
        cJSON_AddItemToObject(answer, measure_keys[i], describe(&report->measures[i]));
    return answer;
}
