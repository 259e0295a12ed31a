/* Finds deadlocks: cycles among the waits that never ended. */
#include "profiler/threads/parts.h"

#include "profiler/report/parts.h"

typedef ARRAY(uint32_t) thread_list;

struct stuck {
    const struct wait *wait; /* or NULL */
    thread_list holders;
    size_t next_holder;
    enum { UNSEEN, ON_TRAIL, DONE } state;
};

static void set_holding(thread_list *holders, uint32_t thread, bool holds)
{
    array_for_each(holder, holders)
        if (*holder == thread) {
            array_remove(holders, holder);
            break;
        }
    if (holds && thread != NO_THREAD)
        *array_add(holders) = thread;
}

/* Works out who holds the lock at the end. While a lock has a waiter, every lock and unlock of it is recorded. */
static thread_list find_holders(const struct schedule *schedule, const struct wait *wait)
{
    const struct profile *profile = schedule->profile;
    thread_list holders = {0};
    struct handover *end, *handover = wakers_during(schedule, wait, &end);
    set_holding(&holders,
                wait->kind == WAIT_JOIN ? wait->waker
                : wait->detail ? thread_with_tid(profile, profile->threads.items[wait->thread].process, wait->detail)
                               : NO_THREAD,
                true);
    for (; handover != end; handover++)
        set_holding(&holders, handover->event->thread, handover->event->type == EVENT_HOLD);
    return holders;
}

static void add_readers(const struct profile *profile, struct stuck *threads)
{
    array_for_each(event, &profile->events) {
        const struct wait *own = threads[event->thread].wait;
        if (event->type != EVENT_READS || !own || event->time_ns < own->start_ns)
            continue;
        for (uint32_t i = 0; i < profile->threads.count; i++)
            if (threads[i].wait && threads[i].wait->kind == WAIT_RWLOCK && threads[i].wait->address == event->object &&
                thread_pid(profile, i) == thread_pid(profile, event->thread))
                set_holding(&threads[i].holders, event->thread, true);
    }
}

static void add_cycle(const struct schedule *schedule, const struct stuck *threads, const thread_list *trail,
                      uint32_t first, cJSON *list)
{
    cJSON *cycle = cJSON_CreateArray();
    size_t start = trail->count - 1;
    while (trail->items[start] != first)
        start--;
    for (size_t i = start; i < trail->count; i++) {
        const struct wait *wait = threads[trail->items[i]].wait;
        cJSON *item = json_add_item(cycle);
        char *label = object_label(schedule, wait->object);
        describe_thread(schedule->profile, wait->thread, item);
        json_add_text(item, "waits_for", label);
        describe_thread(schedule->profile, i + 1 < trail->count ? trail->items[i + 1] : first,
                        cJSON_AddObjectToObject(item, "holder"));
        json_add_time(item, "ms", wait->end_ns - wait->start_ns);
        cJSON_AddItemToObject(item, "stack", describe_stack(schedule->profile, wait->node));
        free(label);
    }
    cJSON_AddItemToArray(list, cycle);
}

static void search_from(const struct schedule *schedule, struct stuck *threads, uint32_t start, cJSON *list)
{
    thread_list trail = {0};
    threads[*array_add(&trail) = start].state = ON_TRAIL;
    while (trail.count) {
        struct stuck *last = &threads[*array_last(&trail)];
        if (last->next_holder == last->holders.count) {
            last->state = DONE;
            trail.count--;
            continue;
        }
        uint32_t holder = last->holders.items[last->next_holder++];
        if (threads[holder].state == ON_TRAIL)
            add_cycle(schedule, threads, &trail, holder, list);
        else if (threads[holder].state == UNSEEN)
            threads[*array_add(&trail) = holder].state = ON_TRAIL;
    }
    array_finish(&trail);
}

void add_deadlocks(const struct schedule *schedule, cJSON *answer)
{
    size_t count = schedule->profile->threads.count;
    struct stuck *threads = NEW_ARRAY(struct stuck, count);
    cJSON *list = cJSON_AddArrayToObject(answer, "deadlocks");
    array_for_each(wait, &schedule->waits)
        if (wait->is_open && (wait->kind <= WAIT_RWLOCK || wait->kind == WAIT_JOIN) && !threads[wait->thread].wait)
            threads[wait->thread] = (struct stuck){.wait = wait, .holders = find_holders(schedule, wait)};
    add_readers(schedule->profile, threads);
    for (uint32_t i = 0; i < count; i++)
        if (threads[i].state == UNSEEN)
            search_from(schedule, threads, i, list);
    for (size_t i = 0; i < count; i++)
        array_finish(&threads[i].holders);
    free(threads);
}
