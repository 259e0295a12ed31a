/* libglspy-counts.so: counts the calls of code built with -pg or -finstrument-functions.
 * Each thread has a hash table of its own, so a count takes no lock. The counters lie in the recorder's memory. */
#pragma once

#include "profiler/runtime/runtime.h"

#define BUCKET_MASK 0x3fff

/* Never NULL: a thread that has counted nothing points at a shared empty table. */
extern TRACE_THREAD_LOCAL struct trace_arc **count_buckets;

static inline size_t count_bucket(uint64_t site, uint64_t from)
{
    return (site * 5 + from) & BUCKET_MASK;
}

/* Adds a call arc that is not yet in the table. `function` is 0 if the hook does not receive it. */
void count_first_call(uint64_t site, uint64_t from, uint64_t function);
