/* What the preloaded libraries share. They need only libc, and do nothing without a recorder. */
#pragma once

#include <dlfcn.h>
#include <errno.h>

#include "common/base/clock.h"
#include "common/protocol/trace_writer.h"

#define EXPORT __attribute__((visibility("default")))

/* The function that we stand in front of. Looked up at its first use, which can come before any constructor. */
#define NEXT_BY(lookup, name)                                                 \
    ({                                                                        \
        static __typeof__(name) *known_;                                      \
        __typeof__(name) *next_ = __atomic_load_n(&known_, __ATOMIC_RELAXED); \
        if (__builtin_expect(!next_, 0))                                      \
            __atomic_store_n(&known_, next_ = (lookup), __ATOMIC_RELAXED);    \
        next_;                                                                \
    })

#define NEXT(name) NEXT_BY(dlsym(RTLD_NEXT, #name), name)

/* spawn.c hooks the creation of threads. Each library that has it defines these. */

/* In the creator. The result is the new thread's `token`. */
uint64_t thread_creating(void);

/* In the new thread, whose stack has been measured. */
void thread_started(uint64_t token);

/* As it ends, in whatever way. */
void thread_ending(void);

/* Measures the stack of a thread that we did not see start, and has thread_ending called for it. */
void thread_adopt(const void *outermost);
