/* libglspy-counts.so: counts the calls of code built with -pg or -finstrument-functions.
 * Each thread has a hash table of its own, so a count takes no lock. The counters lie in the recorder's memory. */
#pragma once

#include "profiler/runtime/runtime.h"

#define BUCKET_MASK 0x3fff

/* Never NULL. */
extern TRACE_THREAD_LOCAL struct trace_arc **count_buckets;

static inline size_t count_bucket(uint64_t site, uint64_t from)
{
    return (site * 5 + from) & BUCKET_MASK;
}

/* For an arc that the table lacks. `function` is 0 if the hook is not told it. */
void count_first_call(uint64_t site, uint64_t from, uint64_t function);
