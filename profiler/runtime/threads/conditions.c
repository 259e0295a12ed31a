/* Hooks condition variables. A signalled waiter relocks its mutex inside libc, where we cannot see it. So from the
 * signal on we count it as waiting for that mutex, which makes the mutex's holder record its unlock. */
#include "profiler/runtime/threads/waits.h"

#include <pthread.h>

/* On x86-64, glibc also has older versions of these with another struct layout. exports.map leaves those to libc. */
#ifdef __x86_64__
#define NEXT_CURRENT(name) NEXT_OF_VERSION(name, "GLIBC_2.3.2")
#else
#define NEXT_CURRENT(name) NEXT(name)
#endif

struct sleepers {
    _Alignas(8) uint16_t waiting;
    uint16_t signalled;
    uint32_t mutex_bucket; /* the bucket of the first waiter's mutex */
};

static struct sleepers conditions[WAITER_BUCKETS];

static struct sleepers read_sleepers(const volatile void *condition)
{
    struct sleepers now;
    __atomic_load(&conditions[waiter_bucket(condition)], &now, __ATOMIC_RELAXED);
    return now;
}

static bool replace_sleepers(const volatile void *condition, struct sleepers *before, struct sleepers after)
{
    if (!__atomic_compare_exchange(&conditions[waiter_bucket(condition)], before, &after, true, __ATOMIC_SEQ_CST,
                                   __ATOMIC_RELAXED))
        return false;
    if (after.signalled != before->signalled)
        waiter_counts[after.mutex_bucket] += after.signalled - before->signalled;
    return true;
}

void conditions_leave(const volatile void *condition)
{
    struct sleepers now = read_sleepers(condition);
    while (!replace_sleepers(condition, &now,
                             (struct sleepers){now.waiting - 1, now.signalled - (now.signalled > 0), now.mutex_bucket}))
        continue;
}

void conditions_reset_in_child(void)
{
    for (size_t i = 0; i < WAITER_BUCKETS; i++)
        if (conditions[i].waiting)
            conditions[i] = (struct sleepers){0};
}

static uint32_t begin_sleep(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    uint32_t wait = wait_begin(WAIT_CONDITION, condition, (uintptr_t)mutex);
    struct sleepers now = read_sleepers(condition);
    while (!replace_sleepers(
        condition, &now,
        (struct sleepers){now.waiting + 1, now.signalled, now.waiting ? now.mutex_bucket : waiter_bucket(mutex)}))
        continue;
    if (has_waiters(mutex))
        note_wake(WAIT_MUTEX, mutex, clock_now_ns(), false);
    return wait;
}

static int end_sleep(uint32_t wait, pthread_mutex_t *mutex, int result)
{
    wait_end(wait, result_of(result == 0));
    if (has_waiters(mutex))
        note_hold(WAIT_MUTEX, mutex);
    return result;
}

EXPORT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    uint32_t wait = begin_sleep(condition, mutex);
    return end_sleep(wait, mutex, NEXT_CURRENT(pthread_cond_wait)(condition, mutex));
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until)
{
    uint32_t wait = begin_sleep(condition, mutex);
    return end_sleep(wait, mutex, NEXT_CURRENT(pthread_cond_timedwait)(condition, mutex, until));
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                                  const struct timespec *until)
{
    uint32_t wait = begin_sleep(condition, mutex);
    return end_sleep(wait, mutex, NEXT(pthread_cond_clockwait)(condition, mutex, clock, until));
}

static int wake(int (*signal)(pthread_cond_t *), pthread_cond_t *condition, bool wakes_one)
{
    if (!has_waiters(condition))
        return signal(condition);
    struct sleepers now = read_sleepers(condition);
    int64_t time_ns = clock_now_ns();
    while (now.signalled < now.waiting &&
           !replace_sleepers(
               condition, &now,
               (struct sleepers){now.waiting, wakes_one ? now.signalled + 1 : now.waiting, now.mutex_bucket}))
        continue;
    int result = signal(condition);
    note_wake(WAIT_CONDITION, condition, time_ns, wakes_one);
    return result;
}

EXPORT int pthread_cond_signal(pthread_cond_t *condition)
{
    return wake(NEXT_CURRENT(pthread_cond_signal), condition, true);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return wake(NEXT_CURRENT(pthread_cond_broadcast), condition, false);
}
