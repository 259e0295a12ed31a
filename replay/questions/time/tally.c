#include "replay/questions/time/tally.h"

#include <math.h>

#include "common/format/file.h"
#include "common/json/json.h"

struct sum {
    double ms, together_ms;
    double *by_run;
};

struct group {
    cJSON *item;
    uint64_t draws;
    struct sum now, before;
};

struct grouping {
    ARRAY(struct group *) groups; /* in order of appearance */
    struct map by_key;
    bool whole_passes;
};

struct tally {
    const struct timing *timing;
    const struct capture_file *capture;
    double total_ms;
    struct grouping total, passes, programs, targets, states;
};

void json_add_ms(cJSON *object, const char *key, double ms)
{
    cJSON_AddNumberToObject(object, key, round(ms * 1e4) / 1e4);
}

static void add_cost(const struct tally *tally, cJSON *item, struct cost now, struct cost before)
{
    json_add_ms(item, "gpu_ms", now.ms);
    json_add_ms(item, "spread_ms", now.spread_ms);
    json_add_ms(item, "min_ms", now.least_ms);
    json_add_ms(item, "max_ms", now.most_ms);
    json_add_share(item, "pct", now.ms, tally->total_ms);
    if (tally->timing->edited) {
        json_add_ms(item, "before_ms", before.ms);
        json_add_ms(item, "before_spread_ms", before.spread_ms);
        cJSON_AddBoolToObject(item, "differs", costs_differ(now, before, tally->timing->now.runs));
    }
}

static void sum_add(struct sum *sum, const struct series *series, size_t call)
{
    sum->by_run = sum->by_run ?: memory_zeroed(series->runs * sizeof *sum->by_run);
    sum->ms += series_cost(series, call).ms;
    sum->together_ms += series_together_ms(series, call);
    for (size_t run = 0; run < series->runs; run++)
        sum->by_run[run] += series_ms(series, call, run);
}

/* The parts add up to it. Its spread is that of the runs' own sums. */
static struct cost sum_finish(struct sum *sum, const struct series *series)
{
    struct cost cost = sum->by_run ? cost_of(sum->by_run, series->runs) : (struct cost){0};
    free(sum->by_run);
    return (struct cost){sum->ms, cost.spread_ms, fmin(cost.least_ms, sum->ms), fmax(cost.most_ms, sum->ms)};
}

/* Returns the group's item if this call is its first, for the caller to name. */
static cJSON *join(const struct tally *tally, struct grouping *grouping, uint64_t key, size_t call)
{
    const struct timing *timing = tally->timing;
    struct group *group = map_get(&grouping->by_key, key);
    bool is_new = !group;
    if (is_new) {
        *array_add(&grouping->groups) = group = NEW(struct group);
        group->item = cJSON_CreateObject();
        map_put(&grouping->by_key, key, group);
    }
    group->draws += timing->now.calls.items[call].is_draw;
    sum_add(&group->now, &timing->now, call);
    if (timing->edited)
        sum_add(&group->before, &timing->before, call);
    return is_new ? group->item : NULL;
}

static int costliest_first(const void *a, const void *b)
{
    return ORDER((*(struct group *const *)b)->now.ms, (*(struct group *const *)a)->now.ms);
}

static cJSON *grouping_finish(const struct tally *tally, struct grouping *grouping, bool sorted)
{
    cJSON *list = cJSON_CreateArray();
    if (sorted)
        array_sort(&grouping->groups, costliest_first);
    array_for_each(each, &grouping->groups) {
        struct group *group = *each;
        json_add_count(group->item, "draws", group->draws);
        if (grouping->whole_passes)
            json_add_ms(group->item, "together_ms", group->now.together_ms);
        if (grouping->whole_passes && tally->timing->edited)
            json_add_ms(group->item, "before_together_ms", group->before.together_ms);
        add_cost(tally, group->item, sum_finish(&group->now, &tally->timing->now),
                 sum_finish(&group->before, &tally->timing->before));
        cJSON_AddItemToArray(list, group->item);
    }
    array_finish(&grouping->groups);
    map_finish(&grouping->by_key, free);
    return list;
}

static const struct entity *object_of(const struct tally *tally, const struct timed_call *timed,
                                      enum gl_object_kind kind)
{
    return outline_named(tally->timing->now.outline, kind, kind == OBJECT_PROGRAM ? timed->program : timed->framebuffer,
                         timed->call);
}

/* Its program, or with OBJECT_FRAMEBUFFER its target, if it has one. */
static void add_object(const struct tally *tally, cJSON *item, const struct timed_call *timed, enum gl_object_kind kind,
                       bool names_item)
{
    const char *key = kind == OBJECT_PROGRAM ? "program" : timed->surface ? "surface" : "framebuffer";
    uint32_t number = kind == OBJECT_PROGRAM ? timed->program : timed->surface ?: timed->framebuffer;
    const struct entity *object = object_of(tally, timed, kind);
    const char *label = entity_label(object, timed->call);
    if (number)
        json_add_count(item, key, number);
    if (label)
        json_add_text(item, kind == OBJECT_PROGRAM ? "program_label" : "framebuffer_label", label);
    if (!names_item)
        return;
    const char *other = timed->pass && timed->pass->is_compute ? "compute" : "no target";
    json_add_text(item, "name",
                  object   ? entity_text(object, label)
                  : number ? SHORT_TEXT("%s %u", key, number)
                           : other);
    if (object)
        json_add_text(item, "id", entity_id(object));
}

static void join_groups(struct tally *tally, const struct timed_call *timed, size_t call)
{
    uint64_t program = (uintptr_t)object_of(tally, timed, OBJECT_PROGRAM);
    uint64_t target = timed->surface ?: name_key(timed->context, OBJECT_FRAMEBUFFER, timed->framebuffer);
    cJSON *item;
    join(tally, &tally->total, 0, call);
    if (timed->pass && (item = join(tally, &tally->passes, timed->pass->number, call))) {
        json_add_count(item, "pass", timed->pass->number);
        json_add_count(item, "frame", timed->frame);
        json_add_count(item, "first_call", timed->pass->first_call);
        json_add_count(item, "last_call", timed->pass->last_call);
        json_add_ms(item, "allowance_ms", timed->allowance_ms);
        struct timed_call of_pass = *timed;
        of_pass.framebuffer = timed->pass->framebuffer;
        of_pass.surface = timed->pass->surface;
        add_object(tally, item, &of_pass, OBJECT_FRAMEBUFFER, true);
    }
    if (timed->program && (item = join(tally, &tally->programs, program, call)))
        add_object(tally, item, timed, OBJECT_PROGRAM, true);
    if ((timed->surface || timed->framebuffer) && (item = join(tally, &tally->targets, target, call)))
        add_object(tally, item, timed, OBJECT_FRAMEBUFFER, true);
    if (timed->state && (item = join(tally, &tally->states, hash_bytes(timed->state, strlen(timed->state)), call)))
        json_add_text(item, "name", timed->state);
}

static void add_call(const struct tally *tally, cJSON *item, const struct timed_call *timed, size_t call)
{
    const struct timing *timing = tally->timing;
    json_add_call(item, tally->capture, timed->call);
    json_add_count(item, "frame", timed->frame);
    json_add_text(item, "name", gl_commands[timed->id].name);
    if (timed->pass)
        json_add_count(item, "pass", timed->pass->number);
    add_object(tally, item, timed, OBJECT_PROGRAM, false);
    add_object(tally, item, timed, OBJECT_FRAMEBUFFER, false);
    if (timed->state)
        json_add_text(item, "state", timed->state);
    if (timed->skipped)
        cJSON_AddTrueToObject(item, "skipped");
    add_cost(tally, item, series_cost(&timing->now, call),
             timing->edited ? series_cost(&timing->before, call) : (struct cost){0});
}

void timing_tally(const struct timing *timing, const struct capture_file *capture, cJSON *answer)
{
    struct tally tally = {
        .timing = timing, .capture = capture, .total.whole_passes = true, .passes.whole_passes = true};
    const struct series *series = &timing->now;
    for (size_t call = 0; call < series->calls.count; call++)
        tally.total_ms += series_cost(series, call).ms;
    cJSON *draws = cJSON_AddArrayToObject(answer, "draws"), *others = cJSON_AddArrayToObject(answer, "others");
    for (size_t call = 0; call < series->calls.count; call++) {
        const struct timed_call *timed = &series->calls.items[call];
        cJSON *item = json_add_item(timed->is_draw ? draws : others);
        add_call(&tally, item, timed, call);
        join_groups(&tally, timed, call);
    }
    cJSON *total = grouping_finish(&tally, &tally.total, false);
    cJSON_AddItemToObject(answer, "total", cJSON_DetachItemFromArray(total, 0) ?: cJSON_CreateObject());
    cJSON_Delete(total);
    cJSON_AddItemToObject(answer, "passes", grouping_finish(&tally, &tally.passes, false));
    cJSON_AddItemToObject(answer, "programs", grouping_finish(&tally, &tally.programs, true));
    cJSON_AddItemToObject(answer, "targets", grouping_finish(&tally, &tally.targets, true));
    cJSON_AddItemToObject(answer, "states", grouping_finish(&tally, &tally.states, true));
}
