/* Hooks <threads.h>. glibc implements it with internal pthread calls, which bypass our pthread hooks. */
#include "profiler/runtime/threads/waits.h"

#include <pthread.h>
#include <threads.h>

static int as_c11(int result)
{
    return result == 0           ? thrd_success
           : result == ETIMEDOUT ? thrd_timedout
           : result == EBUSY     ? thrd_busy
           : result == ENOMEM    ? thrd_nomem
                                 : thrd_error;
}

EXPORT int mtx_lock(mtx_t *mutex)
{
    return as_c11(pthread_mutex_lock((pthread_mutex_t *)mutex));
}

EXPORT int mtx_timedlock(mtx_t *mutex, const struct timespec *until)
{
    return as_c11(pthread_mutex_timedlock((pthread_mutex_t *)mutex, until));
}

EXPORT int mtx_unlock(mtx_t *mutex)
{
    return as_c11(pthread_mutex_unlock((pthread_mutex_t *)mutex));
}

EXPORT int cnd_wait(cnd_t *condition, mtx_t *mutex)
{
    return as_c11(pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex));
}

EXPORT int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *until)
{
    return as_c11(pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, until));
}

EXPORT int cnd_signal(cnd_t *condition)
{
    return as_c11(pthread_cond_signal((pthread_cond_t *)condition));
}

EXPORT int cnd_broadcast(cnd_t *condition)
{
    return as_c11(pthread_cond_broadcast((pthread_cond_t *)condition));
}

EXPORT int thrd_join(thrd_t thread, int *value)
{
    uint32_t wait = wait_begin(WAIT_JOIN, (void *)thread, 0);
    int result = NEXT(thrd_join)(thread, value);
    wait_end(wait, result_of(result == thrd_success));
    return result;
}

EXPORT int thrd_sleep(const struct timespec *length, struct timespec *left)
{
    uint32_t wait = wait_begin(WAIT_SLEEP, NULL, 0);
    int result = NEXT(thrd_sleep)(length, left);
    wait_end(wait, RESULT_GAVE_UP);
    return result;
}
