#include "analysis/run_summary.h"

#include "common/base/clock.h"
#include "common/gl/call_cost.h"
#include "common/gl/timer/gpu_timer.h"
#include "common/json/frame_times.h"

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

static void add_group(cJSON *item, const struct frame_group *group)
{
    cJSON *names = cJSON_AddArrayToObject(item, "overrides");
    for (int i = 0; i < CHANGE_COUNT; i++)
        if (group->changes >> i & 1)
            cJSON_AddItemToArray(names, cJSON_CreateString(change_names[i]));
    cJSON_AddItemToObject(item, "fps", group->fps > 0 ? cJSON_CreateNumber(group->fps) : cJSON_CreateNull());
    for (int i = 0; i < MEASURE_COUNT; i++)
        cJSON_AddItemToObject(item, measure_keys[i], describe(&group->measures[i]));
    cJSON *notes = cJSON_AddArrayToObject(item, "gpu_notes");
    for (enum gpu_note note = GPU_NOTE_UPPER_BOUND; note < GPU_NOTE_COUNT; note++) {
        if (group->frames_by_gpu_note[note] == 0)
            continue;
        cJSON *entry = json_gpu_note(note);
        json_add_count(entry, "frames", group->frames_by_gpu_note[note]);
        cJSON_AddItemToArray(notes, entry);
    }
}

static void add_worst_frame(cJSON *list, const struct worst_frame *frame)
{
    cJSON *item = json_add_item(list);
    json_add_count(item, "frame", frame->number);
    cJSON_AddNumberToObject(item, "frame_ms", ns_to_ms(frame->ns));
    cJSON *causes = cJSON_AddArrayToObject(item, "slow_calls");
    for (const struct slow_call *call = frame->calls; call < frame->calls + SLOW_CALLS_KEPT && call->ns; call++) {
        cJSON *cause = json_add_item(causes);
        json_add_text(cause, "kind", cost_kind_names[call->kind % COST_KIND_COUNT]);
        json_add_text(cause, "call", gl_commands[call->command % CMD_COUNT].name);
        json_add_count(cause, "count", call->count);
        cJSON_AddNumberToObject(cause, "ms", ns_to_ms(call->ns));
    }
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
    add_group(answer, &report->groups[0]);
    cJSON *others = cJSON_AddArrayToObject(answer, "other_frames");
    for (int i = 1; i < FRAME_GROUPS && report->groups[i].measures[MEASURE_FRAME].frames > 0; i++)
        add_group(json_add_item(others), &report->groups[i]);
    cJSON *worst = cJSON_AddArrayToObject(answer, "worst_frames");
    for (int i = 0; i < WORST_FRAMES && report->worst[i].ns > 0; i++)
        add_worst_frame(worst, &report->worst[i]);
    return answer;
}
