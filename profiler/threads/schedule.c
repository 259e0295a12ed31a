#include "profiler/threads/schedule.h"

#include "common/base/hash.h"

const char *const wait_kind_names[WAIT_KIND_COUNT] = {"mutex",  "rwlock", "condition", "semaphore",   "barrier",
                                                      "futex",  "join",   "child",     "sleep",       "io",
                                                      "socket", "gpu",    "swap",      "unattributed"};

/* Events with equal times keep their order. */
static int by_time(const void *a, const void *b)
{
    const struct event *first = *(const struct event *const *)a, *second = *(const struct event *const *)b;
    return ORDER(first->time_ns, second->time_ns) ?: ORDER(first, second);
}

/* A wait sorts before the waits that are nested in it. */
static int by_thread_and_start(const void *a, const void *b)
{
    const struct wait *first = a, *second = b;
    return ORDER(first->thread, second->thread) ?: ORDER(first->start_ns, second->start_ns) ?: ORDER(second->end_ns, first->end_ns);
}

static struct wait wait_from(const struct event *event)
{
    return (struct wait){.start_ns = event->time_ns,
                         .end_ns = event->time_ns,
                         .thread = event->thread,
                         .node = event->node,
                         .waker = NO_THREAD,
                         .kind = event->kind,
                         .address = event->object,
                         .detail = event->detail};
}

static bool is_switch(const struct event *event)
{
    return event->type == EVENT_RUN || event->type == EVENT_PREEMPT || event->type == EVENT_BLOCK;
}

/* Turns a thread's events into waits, and leaves only its context switches in the list. Skips unpaired events. */
static void read_thread(struct schedule *schedule, struct lane *lane, event_list *events)
{
    const struct event *begun = NULL;
    size_t kept = 0;
    array_sort(events, by_time);
    array_for_each(item, events) {
        const struct event *event = *item;
        if (is_switch(event)) {
            events->items[kept++] = event;
        } else if (event->type == EVENT_WAIT) {
            begun = begun && !event->node ? begun : event; /* a signal handler's I/O is no new wait */
        } else if (event->type == EVENT_WAITED && begun) {
            struct wait *wait = array_add(&schedule->waits);
            *wait = wait_from(begun);
            wait->end_ns = event->time_ns;
            wait->result = (uint8_t)event->detail;
            begun = NULL;
        } else if (event->type == EVENT_LATE_WAIT) {
            *array_add(&schedule->waits) = wait_from(event);
            array_last(&schedule->waits)->start_ns -= MAX(0, event->other);
        } else if (event->type == EVENT_START) {
            lane->handle = event->detail;
        }
    }
    events->count = kept;
    if (begun) {
        struct wait *wait = array_add(&schedule->waits);
        *wait = wait_from(begun);
        wait->end_ns = MAX(lane->end_ns, wait->start_ns);
        wait->is_open = true;
    }
}

/* Without perf events, a thread whose end was not seen is taken to end with its process. */
static void find_lifetimes(struct schedule *schedule)
{
    const struct profile *profile = schedule->profile;
    int64_t *exits_ns = NEW_ARRAY(int64_t, profile->processes.count);
    array_for_each(event, &profile->events) {
        if (event->type == EVENT_END)
            schedule->lanes[event->thread].end_ns = event->time_ns;
        if (event->type == EVENT_EXIT) {
            schedule->lanes[event->thread].ends_process = true;
            exits_ns[profile->threads.items[event->thread].process] = event->time_ns;
        }
    }
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        struct lane *lane = &schedule->lanes[i];
        lane->start_ns = MAX(0, thread->start_ns);
        lane->end_ns = thread->end_ns ?: lane->end_ns ?: exits_ns[thread->process] ?: profile->run.length_ns;
        lane->end_ns = MAX(lane->start_ns, MIN(lane->end_ns, profile->run.length_ns));
    }
    /* A child that called _exit reported no end, so use the time at which its parent reaped it. */
    struct map reaped = {0};
    array_for_each(event, &profile->events)
        if (event->type == EVENT_LATE_WAIT && event->kind == WAIT_CHILD)
            map_put(&reaped, event->object, event);
    for (uint32_t i = 0; i < profile->threads.count && !profile->run.has_switches; i++) {
        const struct event *event = map_get(&reaped, thread_pid(profile, i));
        if (event && event->time_ns > schedule->lanes[i].start_ns)
            schedule->lanes[i].end_ns = MIN(schedule->lanes[i].end_ns, event->time_ns);
    }
    map_finish(&reaped, NULL);
    free(exits_ns);
}

/* Trims nested waits: whatever the driver waits for inside a GL call is part of that call's wait. */
static void remove_overlaps(struct schedule *schedule)
{
    size_t kept = 0;
    array_sort(&schedule->waits, by_thread_and_start);
    array_for_each(wait, &schedule->waits) {
        const struct wait *before = kept ? &schedule->waits.items[kept - 1] : NULL;
        int64_t free_from =
            before && before->thread == wait->thread ? before->end_ns : schedule->lanes[wait->thread].start_ns;
        wait->start_ns = MAX(wait->start_ns, free_from);
        wait->end_ns = MIN(wait->end_ns, schedule->lanes[wait->thread].end_ns);
        if (wait->end_ns > wait->start_ns)
            schedule->waits.items[kept++] = *wait;
    }
    schedule->waits.count = kept;
}

static int samples_by_thread(const void *a, const void *b)
{
    const struct sample *first = a, *second = b;
    return ORDER(first->thread, second->thread) ?: ORDER(first->time_ns, second->time_ns);
}

static void build_lanes(struct schedule *schedule, const event_list *switches)
{
    const struct profile *profile = schedule->profile;
    ARRAY(struct sample) samples = {0};
    for (size_t i = 0; i < profile->samples.count && !profile->run.has_switches; i++)
        *array_add(&samples) = profile->samples.items[i];
    array_sort(&samples, samples_by_thread);
    array_sort(&schedule->waits, by_thread_and_start);
    __auto_type seen = schedule->waits;
    memset(&schedule->waits, 0, sizeof schedule->waits);
    for (uint32_t thread = 0, next = 0, first_sample = 0; thread < profile->threads.count; thread++) {
        struct lane *lane = &schedule->lanes[thread];
        size_t samples_end = array_count_up_to(&samples, thread, thread);
        lane->first_wait = (uint32_t)schedule->waits.count;
        for (; next < seen.count && seen.items[next].thread == thread; next++)
            *array_add(&schedule->waits) = seen.items[next];
        lane->wait_count = (uint32_t)schedule->waits.count - lane->first_wait;
        spans_find_unseen_waits(schedule, thread, &switches[thread],
                                samples.count ? samples.items + first_sample : NULL, samples_end - first_sample);
        lane->wait_count = (uint32_t)schedule->waits.count - lane->first_wait;
        if (lane->wait_count)
            qsort(schedule->waits.items + lane->first_wait, lane->wait_count, sizeof(struct wait), by_thread_and_start);
        spans_build(schedule, thread, &switches[thread]);
        first_sample = (uint32_t)samples_end;
    }
    array_finish(&seen);
    array_finish(&samples);
}

/* Returns a key for where a wait happens: the program's innermost location, or else a number for the whole stack. */
static uint32_t calling_location(const struct profile *profile, uint32_t node)
{
    for (uint32_t at = node; at; at = profile->nodes.items[at].parent)
        if (profile->modules.items[profile->locations.items[profile->nodes.items[at].location].module].kind ==
            CODE_USER)
            return profile->nodes.items[at].location;
    return (uint32_t)profile->locations.count + node;
}

static void find_objects(struct schedule *schedule)
{
    const struct profile *profile = schedule->profile;
    struct map rows = {0}, names = {0};
    array_for_each(variable, &profile->variables)
        map_put_index(&names, hash_pair(variable->process, variable->address), variable->name);
    array_for_each(wait, &schedule->waits) {
        struct wait_object object = {wait->kind, profile->threads.items[wait->thread].process, .node = wait->node};
        object.address = wait->kind <= WAIT_FUTEX ? wait->address : 0;
        uint64_t key =
            hash_pair(hash_pair(object.process, object.kind), object.address ?: calling_location(profile, wait->node));
        if (map_get_index(&rows, key, &wait->object))
            continue;
        map_get_index(&names, hash_pair(object.process, object.address), &object.name);
        *array_add(&schedule->objects) = object;
        wait->object = map_put_index(&rows, key, schedule->objects.count - 1);
    }
    map_finish(&rows, NULL);
    map_finish(&names, NULL);
}

DEFINE_ORDER_BY(by_submission, struct batch, submitted_ns)

struct batch_queue {
    event_list submissions;
    size_t answered;
};

static void destroy_queue(void *queue)
{
    array_finish(&((struct batch_queue *)queue)->submissions);
    free(queue);
}

static void find_batches(struct schedule *schedule)
{
    const struct profile *profile = schedule->profile;
    struct map queues = {0};
    array_for_each(event, &profile->events) {
        if (event->type != EVENT_GPU_SUBMIT && event->type != EVENT_GPU_DONE)
            continue;
        uint64_t key = hash_pair(profile->threads.items[event->thread].process, event->object);
        struct batch_queue *queue = map_get(&queues, key);
        if (!queue)
            map_put(&queues, key, queue = NEW(struct batch_queue));
        if (event->type == EVENT_GPU_SUBMIT) {
            *array_add(&queue->submissions) = event;
        } else if (queue->answered < queue->submissions.count) {
            const struct event *submission = queue->submissions.items[queue->answered++];
            /* Until the loop below places the batch, start_ns holds its length and end_ns its latest possible end. */
            if (event->other > 0)
                *array_add(&schedule->batches) =
                    (struct batch){event->other, event->time_ns, submission->time_ns, submission->thread};
        }
    }
    map_finish(&queues, destroy_queue);
    array_sort(&schedule->batches, by_submission);
    int64_t free_from = 0;
    array_for_each(batch, &schedule->batches) {
        int64_t length_ns = batch->start_ns;
        batch->start_ns = MAX(batch->submitted_ns, free_from);
        free_from = batch->end_ns = MAX(batch->start_ns, MIN(batch->start_ns + length_ns, batch->end_ns));
    }
}

DEFINE_ORDER_BY(levels_by_time, struct level, time_ns)

static void find_levels(struct schedule *schedule)
{
    (void)array_add(&schedule->levels);
    for (const struct lane *lane = schedule->lanes; lane < schedule->lanes + schedule->profile->threads.count; lane++) {
        int32_t was_active = 0;
        array_for_each(span, &lane->spans) {
            int32_t is_active = span->activity != ACTIVITY_WAITING;
            if (is_active != was_active)
                *array_add(&schedule->levels) = (struct level){span->start_ns, is_active - was_active};
            was_active = is_active;
        }
        if (was_active)
            *array_add(&schedule->levels) = (struct level){lane->end_ns, -1};
    }
    array_sort(&schedule->levels, levels_by_time);
    for (size_t i = 1; i < schedule->levels.count; i++)
        schedule->levels.items[i].active += schedule->levels.items[i - 1].active;
}

struct schedule *schedule_create(const struct profile *profile)
{
    struct schedule *schedule = NEW(struct schedule);
    event_list *events = NEW_ARRAY(event_list, profile->threads.count);
    *schedule = (struct schedule){.profile = profile, .lanes = NEW_ARRAY(struct lane, profile->threads.count)};
    find_lifetimes(schedule);
    array_for_each(event, &profile->events)
        *array_add(&events[event->thread]) = event;
    for (size_t i = 0; i < profile->threads.count; i++)
        read_thread(schedule, &schedule->lanes[i], &events[i]);
    remove_overlaps(schedule);
    wakers_index(schedule);
    wakers_match(schedule);
    build_lanes(schedule, events);
    find_objects(schedule);
    find_batches(schedule);
    find_levels(schedule);
    for (size_t i = 0; i < profile->threads.count; i++)
        array_finish(&events[i]);
    free(events);
    return schedule;
}

void schedule_destroy(struct schedule *schedule)
{
    if (!schedule)
        return;
    for (size_t i = 0; i < schedule->profile->threads.count; i++)
        array_finish(&schedule->lanes[i].spans);
    free(schedule->lanes);
    array_finish(&schedule->waits);
    array_finish(&schedule->objects);
    array_finish(&schedule->batches);
    array_finish(&schedule->levels);
    array_finish(&schedule->handovers);
    free(schedule);
}

const struct wait *schedule_wait_before(const struct schedule *schedule, uint32_t thread, int64_t time_ns)
{
    const struct lane *lane = &schedule->lanes[thread];
    if (!lane->wait_count)
        return NULL;
    struct {
        const struct wait *items;
        size_t count;
    } own = {schedule->waits.items + lane->first_wait, lane->wait_count};
    size_t before = array_count_up_to(&own, start_ns, time_ns - 1);
    return before ? &own.items[before - 1] : NULL;
}
