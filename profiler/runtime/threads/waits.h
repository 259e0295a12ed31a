/* libglspy-threads.so: records each wait, and each release that may have ended one.
 *
 * Waiters are counted in a table indexed by a hash of the object's address. A release that finds the count at zero
 * records nothing, which keeps an uncontended lock cheap. A hash collision only causes some needless events. */
#pragma once

#include "profiler/runtime/runtime.h"

enum { WAITER_BUCKETS = 1 << 14 };

extern _Atomic uint32_t waiter_counts[WAITER_BUCKETS];

/* 0 in a thread that we did not see start. */
extern TRACE_THREAD_LOCAL pid_t own_tid;

static inline size_t waiter_bucket(const volatile void *object)
{
    return (uint32_t)((uint32_t)((uintptr_t)object >> 2) * 0x9e3779b1u) / (UINT32_MAX / WAITER_BUCKETS + 1);
}

static inline bool has_waiters(const volatile void *object)
{
    return __builtin_expect(atomic_load_explicit(&waiter_counts[waiter_bucket(object)], memory_order_relaxed) != 0, 0);
}

/* Returns the id for wait_end. A wait left by cancellation or longjmp ends with the thread, or at its next wait. */
uint32_t wait_begin(enum wait_kind kind, const volatile void *object, uint64_t detail);
void wait_end(uint32_t wait, enum wait_result result);

/* Call this after the release, so that nobody waits while the stack is copied. `time_ns` is from before it. */
void note_wake(enum wait_kind kind, const volatile void *object, int64_t time_ns, bool wakes_one);

/* Call this just after taking a lock that has other waiters. */
void note_hold(enum wait_kind kind, const volatile void *object);

static inline enum wait_result result_of(bool succeeded)
{
    return succeeded ? RESULT_WOKEN : RESULT_GAVE_UP;
}

/* waits.c calls these when a wait begins or ends, when a thread ends, and in a forked child. */
void conditions_leave(const volatile void *condition);
void conditions_reset_in_child(void);
void locks_note_reads(void);
void io_abandon(void);
