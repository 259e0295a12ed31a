/* What the preloaded libraries share. They need only libc, and do nothing without a recorder. */
#pragma once

#include <dlfcn.h>
#include <errno.h>

#include "common/base/clock.h"
#include "common/protocol/trace_writer.h"

#define EXPORT __attribute__((visibility("default")))

struct next_function {
    const char *name, *version;
    void *address;
};

void *next_look_up(struct next_function *next);

/* Gives the real function that our hook wraps. next.c looks them all up when the library is loaded, but another
 * library's constructor can call a hook before that. `version` may be NULL. */
#define NEXT_OF_VERSION(name, version)                                                                            \
    ({                                                                                                            \
        __attribute__((section("next_functions"), aligned(sizeof(void *)))) static struct next_function next_ = { \
            #name, version, NULL};                                                                                \
        (__typeof__(name) *)(__atomic_load_n(&next_.address, __ATOMIC_RELAXED) ?: next_look_up(&next_));          \
    })

#define NEXT(name) NEXT_OF_VERSION(name, NULL)

/* spawn.c hooks the creation of threads. Each library that links it must define the three functions below. */

/* Called in the creating thread. The result is passed to thread_started as `token`. */
uint64_t thread_creating(void);

/* Called in the new thread, once the bounds of its stack are known. */
void thread_started(uint64_t token);

/* Called when a thread ends, whether it returns, exits or is cancelled. */
void thread_ending(void);

/* Measures the stack of a thread that we did not see start, and has thread_ending called for it. */
void thread_adopt(const void *outermost);
