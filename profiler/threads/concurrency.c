/* Reports how many threads wanted a core at each time, and how each thread spent its time. */
#include "profiler/threads/parts.h"

#include "profiler/report/parts.h"

enum concurrency { IDLE, SERIAL, UNDER_USED, FULL, OVERSUBSCRIBED, CONCURRENCY_COUNT };
enum { FUNCTIONS_SHOWN = 5 };

static enum concurrency classify(int32_t active, uint32_t cores)
{
    if (active <= 1)
        return active == 1 ? SERIAL : IDLE;
    return (uint32_t)active < cores ? UNDER_USED : (uint32_t)active == cores ? FULL : OVERSUBSCRIBED;
}

static void add_levels(const struct path *path, const struct selection *selection, cJSON *list)
{
    static const char *const names[CONCURRENCY_COUNT] = {"idle", "serial", "under-used", "full", "oversubscribed"};
    const struct profile *profile = selection->profile;
    __auto_type levels = &path->schedule->levels;
    int64_t ns[CONCURRENCY_COUNT] = {0};
    struct weights weights[CONCURRENCY_COUNT];
    array_for_each(level, levels)
        ns[classify(level->active, profile->run.cores)] += overlap_ns(
            level->time_ns, level == array_last(levels) ? INT64_MAX : level[1].time_ns, path->from_ns, path->to_ns);
    for (int i = 0; i < CONCURRENCY_COUNT; i++)
        weights_init(&weights[i], profile);
    array_for_each(sample, &profile->samples) {
        size_t after = array_count_up_to(levels, time_ns, sample->time_ns);
        if (after && sample->time_ns >= path->from_ns && sample->time_ns < path->to_ns)
            weights_add(&weights[classify(MAX(1, levels->items[after - 1].active), profile->run.cores)], selection,
                        sample);
    }
    for (int i = 0; i < CONCURRENCY_COUNT; i++) {
        cJSON *item = json_add_item(list);
        json_add_text(item, "level", names[i]);
        json_add_share(item, "pct", (double)ns[i], (double)(path->to_ns - path->from_ns));
        json_add_time(item, "ms", ns[i]);
        add_heaviest(selection, &weights[i], FUNCTIONS_SHOWN, cJSON_AddArrayToObject(item, "functions"));
        weights_finish(&weights[i]);
    }
}

static void add_threads(const struct path *path, cJSON *list)
{
    enum { UNATTRIBUTED = ACTIVITY_COUNT, PARTS };
    static const char *const keys[PARTS] = {"running_ms", "ready_ms", "waiting_ms", "unattributed_ms"};
    const struct schedule *schedule = path->schedule;
    size_t count = schedule->profile->threads.count;
    int64_t *ns = NEW_ARRAY(int64_t, count * PARTS);
    double *sort_keys = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++) {
        array_for_each(span, &schedule->lanes[i].spans) {
            bool is_unseen =
                span->activity == ACTIVITY_WAITING && schedule->waits.items[span->wait].kind == WAIT_UNATTRIBUTED;
            ns[i * PARTS + (is_unseen ? UNATTRIBUTED : span->activity)] +=
                overlap_ns(span->start_ns, span->end_ns, path->from_ns, path->to_ns);
        }
        sort_keys[i] =
            (double)ns[i * PARTS + ACTIVITY_RUNNING] +
            (overlap_ns(schedule->lanes[i].start_ns, schedule->lanes[i].end_ns, path->from_ns, path->to_ns) > 0);
    }
    ranking rows = rank_rows(sort_keys, count);
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(list);
        describe_thread(schedule->profile, *row, item);
        for (int part = 0; part < PARTS; part++)
            json_add_time(item, keys[part], ns[*row * PARTS + part]);
    }
    array_finish(&rows);
    free(sort_keys);
    free(ns);
}

void add_concurrency(const struct path *path, const struct selection *selection, cJSON *answer)
{
    add_levels(path, selection, cJSON_AddArrayToObject(answer, "concurrency"));
    add_threads(path, cJSON_AddArrayToObject(answer, "threads"));
}
