/* Hooks mutexes and read-write locks. Each hook calls trylock first, and records a wait only if that fails. */
#include "profiler/runtime/threads/waits.h"

#include <pthread.h>
#include <sys/single_threaded.h>

enum { MOST_READ_LOCKS = 8 };

/* The read locks that this thread holds. A lock does not record its readers, but deadlock detection needs them. */
static TRACE_THREAD_LOCAL struct {
    const pthread_rwlock_t *locks[MOST_READ_LOCKS];
    int count;
} reads;

void locks_note_reads(void)
{
    for (int i = 0; i < reads.count; i++)
        trace_write((struct trace_event){.type = EVENT_READS,
                                         .kind = WAIT_RWLOCK,
                                         .time_ns = clock_now_ns(),
                                         .object = (uintptr_t)reads.locks[i]},
                    NULL, 0);
}

/* `attempt` is the trylock, and `call` is the blocking call that the program made. */
#define TAKE(kind, lock, holder, attempt, call)                                \
    ({                                                                         \
        int result_ = (attempt);                                               \
        if (__builtin_expect(result_ == EBUSY, 0)) {                           \
            uint32_t wait_ = wait_begin(kind, lock, holder);                   \
            result_ = (call);                                                  \
            wait_end(wait_, result_of(result_ == 0 || result_ == EOWNERDEAD)); \
        }                                                                      \
        if (result_ == 0 && has_waiters(lock))                                 \
            note_hold(kind, lock);                                             \
        result_;                                                               \
    })

#define TAKE_MUTEX(mutex, call) \
    TAKE(WAIT_MUTEX, mutex, (uint32_t)(mutex)->__data.__owner, NEXT(pthread_mutex_trylock)(mutex), call)

__attribute__((noinline)) static int lock_and_trace(pthread_mutex_t *mutex)
{
    /* With a single thread, glibc's lock needs no atomic instruction, while its trylock would use one. */
    if (__libc_single_threaded && !mutex->__data.__lock)
        return NEXT(pthread_mutex_lock)(mutex);
    return TAKE_MUTEX(mutex, NEXT(pthread_mutex_lock)(mutex));
}

/* Takes a free default mutex the way glibc does. Calling glibc's trylock instead would take 50% longer. */
static bool take_plain_mutex(pthread_mutex_t *mutex)
{
    int unlocked = 0;
    if (mutex->__data.__kind != PTHREAD_MUTEX_TIMED_NP || !own_tid)
        return false;
    if (__libc_single_threaded && !mutex->__data.__lock)
        mutex->__data.__lock = 1;
    else if (!__atomic_compare_exchange_n(&mutex->__data.__lock, &unlocked, 1, false, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED))
        return false;
    mutex->__data.__owner = own_tid;
    mutex->__data.__nusers++;
    return true;
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (!take_plain_mutex(mutex))
        return lock_and_trace(mutex);
    if (has_waiters(mutex))
        note_hold(WAIT_MUTEX, mutex);
    return 0;
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *until)
{
    return TAKE_MUTEX(mutex, NEXT(pthread_mutex_timedlock)(mutex, until));
}

static bool is_wait_clock(clockid_t clock)
{
    return clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME;
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until)
{
    if (!is_wait_clock(clock))
        return NEXT(pthread_mutex_clocklock)(mutex, clock, until);
    return TAKE_MUTEX(mutex, NEXT(pthread_mutex_clocklock)(mutex, clock, until));
}

__attribute__((noinline)) static int unlock_with_waiters(pthread_mutex_t *mutex)
{
    bool stays_held = mutex->__data.__count > 1; /* a recursive mutex, locked more than once */
    int64_t now = clock_now_ns();
    int result = NEXT(pthread_mutex_unlock)(mutex);
    if (result == 0 && !stays_held)
        note_wake(WAIT_MUTEX, mutex, now, false);
    return result;
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return has_waiters(mutex) ? unlock_with_waiters(mutex) : NEXT(pthread_mutex_unlock)(mutex);
}

static int note_read(const pthread_rwlock_t *lock, int result)
{
    if (result == 0 && reads.count < MOST_READ_LOCKS)
        reads.locks[reads.count++] = lock;
    return result;
}

#define TAKE_RWLOCK(lock, attempt, call) \
    TAKE(WAIT_RWLOCK, lock, (uint32_t)(lock)->__data.__cur_writer, NEXT(attempt)(lock), call)
#define TAKE_TO_READ(lock, call) note_read(lock, TAKE_RWLOCK(lock, pthread_rwlock_tryrdlock, call))
#define TAKE_TO_WRITE(lock, call) TAKE_RWLOCK(lock, pthread_rwlock_trywrlock, call)

/* The timed rwlock functions must fail on an invalid deadline even if the lock is free. */
static bool is_deadline(clockid_t clock, const struct timespec *until)
{
    return is_wait_clock(clock) && (uint64_t)until->tv_nsec < NS_PER_SECOND;
}

EXPORT int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    return TAKE_TO_READ(lock, NEXT(pthread_rwlock_rdlock)(lock));
}

EXPORT int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    return TAKE_TO_WRITE(lock, NEXT(pthread_rwlock_wrlock)(lock));
}

EXPORT int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *until)
{
    return is_deadline(clock, until) ? TAKE_TO_READ(lock, NEXT(pthread_rwlock_clockrdlock)(lock, clock, until))
                                     : EINVAL;
}

EXPORT int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *until)
{
    return is_deadline(clock, until) ? TAKE_TO_WRITE(lock, NEXT(pthread_rwlock_clockwrlock)(lock, clock, until))
                                     : EINVAL;
}

EXPORT int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *until)
{
    return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, until);
}

EXPORT int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *until)
{
    return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, until);
}

EXPORT int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    for (int i = reads.count; i-- > 0;) {
        if (reads.locks[i] == lock) {
            reads.locks[i] = reads.locks[--reads.count];
            break;
        }
    }
    if (!has_waiters(lock))
        return NEXT(pthread_rwlock_unlock)(lock);
    int64_t now = clock_now_ns();
    int result = NEXT(pthread_rwlock_unlock)(lock);
    note_wake(WAIT_RWLOCK, lock, now, false);
    return result;
}
