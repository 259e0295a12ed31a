/* Hooks semaphores, barriers, futexes, joins and sleeps. */
#include "profiler/runtime/threads/waits.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The expression `succeeded` may use `result`. */
#define WAIT_FOR(kind, object, call, succeeded)       \
    ({                                                \
        uint32_t wait_ = wait_begin(kind, object, 0); \
        __typeof__(call) result = (call);             \
        wait_end(wait_, result_of(succeeded));        \
        result;                                       \
    })

/* sem_trywait will not do here: unlike sem_wait, it is not a cancellation point. */
static bool is_posted(sem_t *semaphore)
{
    int value;
    return sem_getvalue(semaphore, &value) == 0 && value > 0;
}

#define TAKE_SEMAPHORE(semaphore, call) \
    (is_posted(semaphore) ? (call) : WAIT_FOR(WAIT_SEMAPHORE, semaphore, call, result == 0))

EXPORT int sem_wait(sem_t *semaphore)
{
    return TAKE_SEMAPHORE(semaphore, NEXT(sem_wait)(semaphore));
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *until)
{
    return TAKE_SEMAPHORE(semaphore, NEXT(sem_timedwait)(semaphore, until));
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until)
{
    return TAKE_SEMAPHORE(semaphore, NEXT(sem_clockwait)(semaphore, clock, until));
}

EXPORT int sem_post(sem_t *semaphore)
{
    int64_t now = has_waiters(semaphore) ? clock_now_ns() : 0;
    int result = NEXT(sem_post)(semaphore);
    if (now)
        note_wake(WAIT_SEMAPHORE, semaphore, now, true);
    return result;
}

/* In glibc, the serial thread is the last to arrive. */
EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    uint32_t wait = wait_begin(WAIT_BARRIER, barrier, 0);
    int64_t now = clock_now_ns();
    int result = NEXT(pthread_barrier_wait)(barrier);
    wait_end(wait, result == 0 ? RESULT_WOKEN : RESULT_NO_WAIT);
    if (result == PTHREAD_BARRIER_SERIAL_THREAD)
        note_wake(WAIT_BARRIER, barrier, now, false);
    return result;
}

static long call_futex(const long *words)
{
#define CALL() NEXT(syscall)(SYS_futex, words[0], words[1], words[2], words[3], words[4], words[5])
    const volatile uint32_t *word = (const volatile uint32_t *)words[0];
    int operation = (int)words[1] & FUTEX_CMD_MASK;
    if (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_LOCK_PI) {
        uint32_t wait = wait_begin(WAIT_FUTEX, word, 0);
        long result = CALL();
        wait_end(wait, result == 0 ? RESULT_WOKEN : errno == EAGAIN ? RESULT_NO_WAIT : RESULT_GAVE_UP);
        return result;
    }
    if (!has_waiters(word))
        return CALL();
    int64_t now = clock_now_ns();
    long result = CALL();
    if (result > 0 || operation == FUTEX_UNLOCK_PI)
        note_wake(WAIT_FUTEX, word, now, result == 1);
    return result;
#undef CALL
}

EXPORT long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    long a = va_arg(list, long), b = va_arg(list, long), c = va_arg(list, long);
    long d = va_arg(list, long), e = va_arg(list, long), f = va_arg(list, long);
    va_end(list);
    return number == SYS_futex ? call_futex((long[]){a, b, c, d, e, f}) : NEXT(syscall)(number, a, b, c, d, e, f);
}

EXPORT int pthread_join(pthread_t thread, void **value)
{
    return WAIT_FOR(WAIT_JOIN, (void *)thread, NEXT(pthread_join)(thread, value), result == 0);
}

EXPORT int pthread_timedjoin_np(pthread_t thread, void **value, const struct timespec *until)
{
    return WAIT_FOR(WAIT_JOIN, (void *)thread, NEXT(pthread_timedjoin_np)(thread, value, until), result == 0);
}

EXPORT int pthread_clockjoin_np(pthread_t thread, void **value, clockid_t clock, const struct timespec *until)
{
    return WAIT_FOR(WAIT_JOIN, (void *)thread, NEXT(pthread_clockjoin_np)(thread, value, clock, until), result == 0);
}

EXPORT int nanosleep(const struct timespec *length, struct timespec *left)
{
    return WAIT_FOR(WAIT_SLEEP, NULL, NEXT(nanosleep)(length, left), false);
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    return WAIT_FOR(WAIT_SLEEP, NULL, NEXT(clock_nanosleep)(clock, flags, time, left), false);
}

EXPORT int usleep(useconds_t microseconds)
{
    return WAIT_FOR(WAIT_SLEEP, NULL, NEXT(usleep)(microseconds), false);
}

EXPORT unsigned sleep(unsigned seconds)
{
    return WAIT_FOR(WAIT_SLEEP, NULL, NEXT(sleep)(seconds), false);
}

EXPORT int pause(void)
{
    return WAIT_FOR(WAIT_SLEEP, NULL, NEXT(pause)(), false);
}
