#include "profiler/runtime/threads/waits.h"

#include <pthread.h>
#include <unistd.h>

_Atomic uint32_t waiter_counts[WAITER_BUCKETS];
TRACE_THREAD_LOCAL pid_t own_tid;

static TRACE_THREAD_LOCAL struct {
    uint32_t serial; /* odd while a wait is open */
    enum wait_kind kind;
    const volatile void *object;
} current;

static bool is_counted(enum wait_kind kind)
{
    return kind <= WAIT_FUTEX && kind != WAIT_BARRIER;
}

void wait_end(uint32_t wait, enum wait_result result)
{
    if (wait != current.serial || wait % 2 == 0)
        return;
    current.serial++;
    if (is_counted(current.kind))
        waiter_counts[waiter_bucket(current.object)]--;
    if (current.kind == WAIT_CONDITION)
        conditions_leave(current.object);
    trace_write((struct trace_event){.type = EVENT_WAITED, .time_ns = clock_now_ns(), .detail = result}, NULL, 0);
}

uint32_t wait_begin(enum wait_kind kind, const volatile void *object, uint64_t detail)
{
    wait_end(current.serial, RESULT_GAVE_UP);
    current.kind = kind;
    current.object = object;
    uint32_t wait = ++current.serial;
    /* Read the clock first, so that any release that sees this waiter has a later time. */
    int64_t now = clock_now_ns();
    if (is_counted(kind))
        waiter_counts[waiter_bucket(object)]++;
    trace_write_stack(
        (struct trace_event){
            .type = EVENT_WAIT, .kind = kind, .time_ns = now, .object = (uintptr_t)object, .detail = detail},
        NULL);
    locks_note_reads();
    return wait;
}

void note_wake(enum wait_kind kind, const volatile void *object, int64_t time_ns, bool wakes_one)
{
    trace_write_stack(
        (struct trace_event){
            .type = EVENT_WAKE, .kind = kind, .time_ns = time_ns, .object = (uintptr_t)object, .detail = wakes_one},
        NULL);
}

void note_hold(enum wait_kind kind, const volatile void *object)
{
    trace_write(
        (struct trace_event){.type = EVENT_HOLD, .kind = kind, .time_ns = clock_now_ns(), .object = (uintptr_t)object},
        NULL, 0);
}

uint64_t thread_creating(void)
{
    static _Atomic uint64_t tokens;
    uint64_t token = ++tokens;
    trace_write_stack((struct trace_event){.type = EVENT_CREATE, .time_ns = clock_now_ns(), .object = token}, NULL);
    return token;
}

static void note_start(uint64_t token, pid_t parent)
{
    own_tid = gettid();
    trace_write(
        (struct trace_event){
            .type = EVENT_START, .time_ns = clock_now_ns(), .object = token, .detail = pthread_self(), .other = parent},
        NULL, 0);
}

void thread_started(uint64_t token)
{
    note_start(token, 0);
}

static void note_end(enum event_type type)
{
    struct trace_event event = {.type = type, .time_ns = clock_now_ns()};
    trace_name_thread(&event);
    trace_write(event, NULL, 0);
}

void thread_ending(void)
{
    wait_end(current.serial, RESULT_GAVE_UP);
    io_abandon();
    note_end(EVENT_END);
}

static void start_in_child(void)
{
    for (size_t i = 0; i < WAITER_BUCKETS; i++)
        if (waiter_counts[i])
            waiter_counts[i] = 0;
    conditions_reset_in_child();
    current.serial = 0;
    note_start(0, getppid());
}

__attribute__((constructor)) static void start(void)
{
    if (!trace_open())
        return;
    thread_adopt(NULL);
    note_start(0, getppid());
    pthread_atfork(NULL, NULL, start_in_child);
}

/* If a signal handler calls exit during a wait, that wait is left open, because it may be part of a deadlock. */
__attribute__((destructor)) static void finish(void)
{
    note_end(EVENT_EXIT);
}
