/* Finds the thread that ended each wait. */
#include "profiler/threads/schedule.h"

#include "common/base/hash.h"

static uint64_t key_of(const struct profile *profile, uint32_t thread, enum wait_kind kind, uint64_t object)
{
    return hash_pair(hash_pair(kind >= WAIT_IO ? UINT32_MAX : profile->threads.items[thread].process, kind), object);
}

static int by_key_and_time(const void *a, const void *b)
{
    const struct handover *first = a, *second = b;
    return ORDER(first->key, second->key) ?: ORDER(first->event->time_ns, second->event->time_ns) ?: ORDER(first->event, second->event);
}

void wakers_index(struct schedule *schedule)
{
    array_for_each(event, &schedule->profile->events)
        if (event->type == EVENT_WAKE || event->type == EVENT_HOLD)
            *array_add(&schedule->handovers) = (struct handover){
                .key = key_of(schedule->profile, event->thread, event->kind, event->object), .event = event};
    array_sort(&schedule->handovers, by_key_and_time);
}

static struct handover *first_from(const struct schedule *schedule, uint64_t key, int64_t time_ns)
{
    size_t low = 0, high = schedule->handovers.count;
    while (low < high) {
        const struct handover *middle = &schedule->handovers.items[(low + high) / 2];
        if (middle->key < key || (middle->key == key && middle->event->time_ns < time_ns))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return schedule->handovers.count ? schedule->handovers.items + low : NULL;
}

struct handover *wakers_during(const struct schedule *schedule, const struct wait *wait, struct handover **end)
{
    uint64_t key = key_of(schedule->profile, wait->thread, wait->kind, wait->address);
    *end = first_from(schedule, key, wait->end_ns + 1);
    return first_from(schedule, key, wait->start_ns);
}

static bool take_waker(struct wait *wait, const struct handover *handover)
{
    if (handover->event->type != EVENT_WAKE || handover->event->thread == wait->thread)
        return false;
    wait->waker = handover->event->thread;
    wait->waker_node = handover->event->node;
    wait->woken_ns = handover->event->time_ns;
    return true;
}

/* For an object that the waiter must acquire, the last release counts: other threads may have taken earlier ones. */
static bool match_last(const struct schedule *schedule, struct wait *wait)
{
    struct handover *end, *first = wakers_during(schedule, wait, &end);
    while (end != first)
        if (take_waker(wait, --end))
            return true;
    return false;
}

/* For a wake-up that ends the wait at once, the first one counts that no other wait has used. */
static bool match_first(const struct schedule *schedule, struct wait *wait)
{
    struct handover *end, *first = wakers_during(schedule, wait, &end);
    for (struct handover *at = first; at != end; at++) {
        if (!at->is_used && take_waker(wait, at)) {
            at->is_used = at->event->detail;
            return true;
        }
    }
    return match_last(schedule, wait);
}

uint32_t thread_with_tid(const struct profile *profile, uint32_t process, uint64_t tid)
{
    for (uint32_t i = (uint32_t)profile->threads.count; i-- > 0;)
        if (profile->threads.items[i].tid == tid && profile->threads.items[i].process == process)
            return i;
    return NO_THREAD;
}

/* Finds threads by pthread_t (for joins) or pid (for children). `earlier` links to the previous user of that id. */
struct endings {
    struct map latest;
    uint32_t *earlier[2];
};

static uint64_t ending_key(const struct profile *profile, uint32_t thread, enum wait_kind kind, uint64_t name)
{
    return kind == WAIT_JOIN ? key_of(profile, thread, kind, name) : name;
}

static void index_endings(const struct schedule *schedule, struct endings *endings)
{
    const struct profile *profile = schedule->profile;
    for (enum wait_kind kind = WAIT_JOIN; kind <= WAIT_CHILD; kind++) {
        uint32_t *earlier = endings->earlier[kind - WAIT_JOIN] = NEW_ARRAY(uint32_t, profile->threads.count);
        for (uint32_t i = 0; i < profile->threads.count; i++) {
            const struct lane *lane = &schedule->lanes[i];
            if (kind == WAIT_CHILD && !lane->ends_process && profile->threads.items[i].tid != thread_pid(profile, i))
                continue;
            uint64_t key = ending_key(profile, i, kind, kind == WAIT_JOIN ? lane->handle : thread_pid(profile, i));
            earlier[i] = NO_THREAD;
            map_get_index(&endings->latest, key, &earlier[i]);
            map_put_index(&endings->latest, key, i);
        }
    }
}

/* Call this for the latest wait first: it drops threads that started after the wait from the index for good. */
static void match_ending(const struct schedule *schedule, struct endings *endings, struct wait *wait)
{
    uint64_t key = ending_key(schedule->profile, wait->thread, wait->kind, wait->address);
    uint32_t thread = NO_THREAD;
    map_get_index(&endings->latest, key, &thread);
    int64_t known_by = wait->kind == WAIT_JOIN ? wait->start_ns : wait->end_ns;
    while (thread != NO_THREAD && schedule->lanes[thread].start_ns > known_by)
        thread = endings->earlier[wait->kind - WAIT_JOIN][thread];
    if (thread == NO_THREAD || thread == wait->thread)
        return;
    map_put_index(&endings->latest, key, thread);
    wait->waker = thread;
    wait->woken_ns = MIN(schedule->lanes[thread].end_ns, wait->end_ns);
}

static void match_lock(const struct schedule *schedule, struct wait *wait)
{
    const struct profile *profile = schedule->profile;
    if (!wait->is_open && match_last(schedule, wait))
        return;
    /* No release was recorded: it came just before the waiter was counted, or never. Use the holder at the start. */
    uint32_t holder =
        wait->detail ? thread_with_tid(profile, profile->threads.items[wait->thread].process, wait->detail) : NO_THREAD;
    wait->waker = holder == wait->thread ? NO_THREAD : holder;
    wait->woken_ns = wait->end_ns;
}

/* Returns true if the end of the wait was spent relocking the mutex, and then describes that part in `relocking`. */
static bool match_condition(const struct schedule *schedule, struct wait *wait, struct wait *relocking)
{
    if (wait->is_open || !match_first(schedule, wait))
        return false;
    *relocking = (struct wait){.start_ns = wait->woken_ns,
                               .end_ns = wait->end_ns,
                               .thread = wait->thread,
                               .node = wait->node,
                               .kind = WAIT_MUTEX,
                               .address = wait->detail};
    if (wait->woken_ns == wait->start_ns || wait->woken_ns == wait->end_ns || !match_last(schedule, relocking))
        return false;
    wait->end_ns = relocking->start_ns;
    return true;
}

DEFINE_ORDER_BY(by_end, struct wait, end_ns)

void wakers_match(struct schedule *schedule)
{
    struct endings endings = {0};
    size_t count = schedule->waits.count;
    index_endings(schedule, &endings);
    array_sort(&schedule->waits, by_end);
    for (size_t i = count; i-- > 0;) {
        struct wait *wait = &schedule->waits.items[i];
        if (wait->result == RESULT_WOKEN && (wait->kind == WAIT_JOIN || wait->kind == WAIT_CHILD))
            match_ending(schedule, &endings, wait);
    }
    for (size_t i = 0; i < count; i++) {
        struct wait *wait = &schedule->waits.items[i], relocking;
        if (wait->result != RESULT_WOKEN)
            continue;
        if (wait->kind == WAIT_MUTEX || wait->kind == WAIT_RWLOCK)
            match_lock(schedule, wait);
        else if (wait->kind == WAIT_CONDITION && match_condition(schedule, wait, &relocking))
            *array_add(&schedule->waits) = relocking;
        else if (!wait->is_open && (wait->kind == WAIT_BARRIER || wait->kind == WAIT_FUTEX))
            match_first(schedule, wait);
        else if (!wait->is_open && (wait->kind == WAIT_SEMAPHORE || wait->kind == WAIT_IO || wait->kind == WAIT_SOCKET))
            match_last(schedule, wait);
    }
    map_finish(&endings.latest, NULL);
    free(endings.earlier[0]);
    free(endings.earlier[1]);
}
