/* libglspy-threads.so: records each wait, and each release that may have ended one.
 *
 * Waiters are counted in a table by the hash of their object. Whoever finds the count at zero records nothing, which is
 * what makes an uncontended lock cheap. Objects that share a place only cause some needless events. */
#pragma once

#include "profiler/runtime/runtime.h"

enum { WAITER_PLACES = 1 << 14 };

extern _Atomic uint32_t waiter_counts[WAITER_PLACES];

/* 0 in a thread that we did not see start. */
extern TRACE_THREAD_LOCAL pid_t own_tid;

static inline size_t waiter_place(const volatile void *object)
{
    return (uint32_t)((uint32_t)((uintptr_t)object >> 2) * 0x9e3779b1u) / (UINT32_MAX / WAITER_PLACES + 1);
}

static inline bool has_waiters(const volatile void *object)
{
    return __builtin_expect(atomic_load_explicit(&waiter_counts[waiter_place(object)], memory_order_relaxed) != 0, 0);
}

/* Returns what wait_end needs. A wait that is left by cancellation or longjmp ends at the thread's next, or with it. */
uint32_t wait_begin(enum wait_kind kind, const volatile void *object, uint64_t detail);
void wait_end(uint32_t wait, enum wait_result result);

/* `time_ns` is from before the release. The stack is copied after it, so that nobody waits for that. */
void note_wake(enum wait_kind kind, const volatile void *object, int64_t time_ns, bool wakes_one);

/* Call with the lock just taken, if it has waiters. */
void note_hold(enum wait_kind kind, const volatile void *object);

static inline enum wait_result result_of(bool succeeded)
{
    return succeeded ? RESULT_WOKEN : RESULT_GAVE_UP;
}

/* For the other files: what they must undo when a wait is left, or reset in a forked child. */
void conditions_leave(const volatile void *condition);
void conditions_reset_in_child(void);
void locks_note_reads(void);
void io_abandon(void);
