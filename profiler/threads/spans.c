/* Works out when each thread ran. Context switches decide that where there are any; the waits give the reasons. */
#include "profiler/threads/schedule.h"

#include "common/base/clock.h"

/* The longest that the timer leaves a running thread without a sample. */
#define LONGEST_TICK_NS (10 * NS_PER_MS)

static void add_unseen(struct schedule *schedule, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    if (end_ns > start_ns)
        *array_add(&schedule->waits) = (struct wait){
            .start_ns = start_ns, .end_ns = end_ns, .thread = thread, .waker = NO_THREAD, .kind = WAIT_UNATTRIBUTED};
}

static const struct wait *wait_at(const struct schedule *schedule, uint32_t thread, int64_t time_ns)
{
    const struct wait *wait = schedule_wait_before(schedule, thread, time_ns + 1);
    return wait && time_ns < wait->end_ns ? wait : NULL;
}

/* Returns the total length of the gaps between the thread's waits, and turns `share` of each into an unseen wait. */
static int64_t visit_gaps(struct schedule *schedule, uint32_t thread, int64_t from_ns, int64_t to_ns, double share)
{
    int64_t sum = 0;
    while (to_ns > from_ns) {
        const struct wait *wait = schedule_wait_before(schedule, thread, to_ns);
        int64_t start_ns = MAX(from_ns, wait ? MIN(wait->end_ns, to_ns) : from_ns), length_ns = to_ns - start_ns;
        to_ns = wait ? wait->start_ns : from_ns;
        sum += length_ns;
        add_unseen(schedule, thread, start_ns, start_ns + (int64_t)(share * (double)length_ns));
    }
    return sum;
}

/* A timer sample accounts for all CPU time since the previous one, so the rest of that interval was spent waiting. */
static void find_by_timer(struct schedule *schedule, uint32_t thread, const struct sample *samples, size_t count)
{
    const struct lane *lane = &schedule->lanes[thread];
    int64_t period_ns = schedule->profile->run.period_ns, from_ns = lane->start_ns;
    for (size_t i = 0; i <= count; i++) {
        int64_t to_ns = i < count ? MIN(samples[i].time_ns, lane->end_ns) : lane->end_ns;
        double ran_ns =
            i < count ? (double)samples[i].weight * (double)period_ns : (double)MAX(period_ns, LONGEST_TICK_NS);
        double open_ns = (double)visit_gaps(schedule, thread, from_ns, to_ns, 0);
        if (open_ns - ran_ns > 2 * (double)period_ns)
            visit_gaps(schedule, thread, from_ns, to_ns, 1 - ran_ns / open_ns);
        from_ns = MAX(from_ns, to_ns);
    }
}

void spans_find_unseen_waits(struct schedule *schedule, uint32_t thread, const event_list *switches,
                             const struct sample *samples, size_t sample_count)
{
    if (!schedule->profile->run.has_switches)
        find_by_timer(schedule, thread, samples, sample_count);
    for (size_t i = 0; i < switches->count; i++) {
        int64_t start_ns = switches->items[i]->time_ns;
        int64_t end_ns = i + 1 < switches->count ? switches->items[i + 1]->time_ns : schedule->lanes[thread].end_ns;
        if (switches->items[i]->type == EVENT_BLOCK && !wait_at(schedule, thread, start_ns))
            visit_gaps(schedule, thread, start_ns, end_ns, 1);
    }
}

/* Adds a span from the end of the lane's last span to `end_ns`. */
static void extend(struct lane *lane, int64_t end_ns, enum activity activity, uint32_t wait)
{
    struct span *last = lane->spans.count ? array_last(&lane->spans) : NULL;
    int64_t start_ns = last ? last->end_ns : lane->start_ns;
    end_ns = MAX(start_ns, MIN(end_ns, lane->end_ns));
    if (last && last->activity == activity && last->wait == wait)
        last->end_ns = end_ns;
    else if (end_ns > start_ns || activity == ACTIVITY_WAITING)
        *array_add(&lane->spans) = (struct span){start_ns, end_ns, wait, activity};
}

/* After the wake-up, the thread counts as ready: it is only waiting for a core. */
static void extend_by_wait(const struct schedule *schedule, struct lane *lane, const struct wait *wait, int64_t end_ns)
{
    extend(lane, wait->waker == NO_THREAD || wait->kind == WAIT_SOCKET ? end_ns : MIN(wait->woken_ns, end_ns),
           ACTIVITY_WAITING, (uint32_t)(wait - schedule->waits.items));
    extend(lane, end_ns, ACTIVITY_READY, NO_WAIT);
}

void spans_build(struct schedule *schedule, uint32_t thread, const event_list *switches)
{
    struct lane *lane = &schedule->lanes[thread];
    if (!schedule->profile->run.has_switches) {
        for (uint32_t i = 0; i < lane->wait_count; i++) {
            const struct wait *wait = &schedule->waits.items[lane->first_wait + i];
            extend(lane, wait->start_ns, ACTIVITY_RUNNING, NO_WAIT);
            bool had_ended =
                wait->waker != NO_THREAD && wait->woken_ns < wait->start_ns; /* a join, of a thread that had ended */
            if (wait->result != RESULT_NO_WAIT && !had_ended)
                extend_by_wait(schedule, lane, wait, wait->end_ns);
        }
    } else if (switches->count) {
        extend(lane, switches->items[0]->time_ns,
               switches->items[0]->type == EVENT_RUN ? ACTIVITY_READY : ACTIVITY_RUNNING, NO_WAIT);
    }
    for (size_t i = 0; i < switches->count; i++) {
        const struct event *event = switches->items[i];
        int64_t end_ns = i + 1 < switches->count ? switches->items[i + 1]->time_ns : lane->end_ns;
        const struct wait *wait = event->type == EVENT_BLOCK ? wait_at(schedule, thread, event->time_ns) : NULL;
        if (wait)
            extend_by_wait(schedule, lane, wait, end_ns);
        else
            extend(lane, end_ns, event->type == EVENT_RUN ? ACTIVITY_RUNNING : ACTIVITY_READY, NO_WAIT);
    }
    extend(lane, lane->end_ns, ACTIVITY_RUNNING, NO_WAIT);
}
