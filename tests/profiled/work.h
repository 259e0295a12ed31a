/* Work whose cost goes by its count alone. A macro, so that its samples belong to the function that uses it. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

/* Keeps the call before it from becoming a jump. */
#define STAY() __asm__ volatile("")

#define WORK(steps)                                                  \
    for (uint64_t step_ = 0, value_ = 1; step_ < (steps); step_++) { \
        value_ *= value_ + 3;                                        \
        __asm__ volatile("" : "+r"(value_));                         \
    }

__attribute__((no_instrument_function)) static inline double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* For this much of the thread's CPU time, whatever the machine's speed. */
#define WORK_MS(ms)                                                                 \
    for (double until_ = seconds_of(CLOCK_THREAD_CPUTIME_ID) + (double)(ms) / 1000; \
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < until_;)                             \
    WORK(20000)
