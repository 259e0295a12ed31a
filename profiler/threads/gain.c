/* Estimates the gain from removing one object's waits: replays the schedule, tracking how far ahead each thread is. */
#include "profiler/threads/path.h"

struct dependency {
    int64_t end_ns, length_ns;
    int64_t released_ns; /* when the other thread released this one */
    int64_t slack_ns;    /* how long after the release this thread needed it */
    uint32_t thread, other, object;
};

struct dependencies {
    const struct path *path;
    ARRAY(struct dependency) list; /* sorted by `end_ns` */
};

struct lead {
    int64_t from_ns, ns;
};

typedef ARRAY(struct lead) lead_list;

DEFINE_ORDER_BY(by_end, struct dependency, end_ns)

static void add(struct dependencies *dependencies, const struct wait *wait, int64_t start_ns, int64_t end_ns)
{
    const struct path *path = dependencies->path;
    struct dependency dependency = {
        .end_ns = MIN(end_ns, path->to_ns), .thread = wait->thread, .other = wait->waker, .object = wait->object};
    dependency.length_ns = dependency.end_ns - MAX(start_ns, path->from_ns);
    dependency.released_ns = MIN(wait->woken_ns, dependency.end_ns);
    dependency.slack_ns = wait->kind == WAIT_SOCKET ? 0 : dependency.end_ns - dependency.released_ns;
    if (end_ns >= path->from_ns && start_ns < path->to_ns)
        *array_add(&dependencies->list) = dependency;
}

static void add_thread(struct dependencies *dependencies, uint32_t thread)
{
    const struct schedule *schedule = dependencies->path->schedule;
    const struct lane *lane = &schedule->lanes[thread];
    uint32_t creator = schedule->profile->threads.items[thread].creator;
    if (creator)
        add(dependencies,
            &(struct wait){.woken_ns = lane->start_ns, .thread = thread, .waker = creator - 1, .object = NO_WAIT}, 0,
            lane->start_ns);
    array_for_each(span, &lane->spans)
        if (span->activity == ACTIVITY_WAITING && !wait_is_for_gl(&schedule->waits.items[span->wait]))
            add(dependencies, &schedule->waits.items[span->wait], span->start_ns, span->end_ns);
    for (uint32_t i = 0; i < lane->wait_count; i++) {
        const struct wait *wait = &schedule->waits.items[lane->first_wait + i];
        if (wait_is_for_gl(wait)) /* use the whole call, since a driver may spin rather than block */
            add(dependencies, wait, wait->start_ns, wait->end_ns);
        else if (wait->kind == WAIT_JOIN && wait->woken_ns < wait->start_ns) /* the joined thread had already ended */
            add(dependencies, wait, wait->end_ns, wait->end_ns);
    }
}

struct dependencies *dependencies_create(const struct path *path)
{
    struct dependencies *dependencies = NEW(struct dependencies);
    dependencies->path = path;
    for (uint32_t i = 0; i < path->schedule->profile->threads.count; i++)
        add_thread(dependencies, i);
    array_sort(&dependencies->list, by_end);
    return dependencies;
}

void dependencies_destroy(struct dependencies *dependencies)
{
    array_finish(&dependencies->list);
    free(dependencies);
}

static int64_t lead_at(const lead_list *leads, int64_t time_ns)
{
    size_t count = array_count_up_to(leads, from_ns, time_ns);
    return count ? leads->items[count - 1].ns : 0;
}

int64_t dependencies_gain_ns(const struct dependencies *dependencies, uint32_t object)
{
    const struct path *path = dependencies->path;
    size_t thread_count = path->schedule->profile->threads.count;
    lead_list *leads = NEW_ARRAY(lead_list, thread_count);
    array_for_each(dependency, &dependencies->list) {
        lead_list *own = &leads[dependency->thread];
        int64_t before = own->count ? array_last(own)->ns : 0, after = before + dependency->length_ns;
        if (dependency->object != object && dependency->other == NO_THREAD)
            after = before;
        else if (dependency->object != object)
            after = MIN(after, lead_at(&leads[dependency->other], dependency->released_ns) + dependency->slack_ns);
        if (after != before)
            *array_add(own) = (struct lead){dependency->end_ns, after};
    }
    int64_t gain = lead_at(&leads[path->last_thread], path->to_ns);
    for (size_t i = 0; i < thread_count; i++)
        array_finish(&leads[i]);
    free(leads);
    return gain;
}
