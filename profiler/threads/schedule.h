/* What each thread did when, and who ended each of its waits. docs/threads.md has the rules. */
#pragma once

#include "profiler/profile.h"

extern const char *const wait_kind_names[WAIT_KIND_COUNT];

enum activity { ACTIVITY_RUNNING, ACTIVITY_READY, ACTIVITY_WAITING, ACTIVITY_COUNT };

/* Something that threads wait for, such as a lock. Sleeps and other waits without one are grouped by call site. */
struct wait_object {
    enum wait_kind kind;
    uint32_t process, name;
    uint64_t address; /* or 0 */
    uint32_t node;    /* of its first wait */
};

struct wait {
    int64_t start_ns, end_ns;
    int64_t woken_ns;
    uint32_t thread, node;
    uint32_t waker, waker_node; /* `waker` is NO_THREAD if no thread is known to have ended the wait */
    uint32_t object;
    uint8_t kind, result;
    bool is_open; /* it had not ended when the thread or the recording did */
    uint64_t address, detail;
};

#define NO_WAIT UINT32_MAX

/* A period in which a thread does one thing. Its spans leave no gaps; a waiting span may be empty. */
struct span {
    int64_t start_ns, end_ns;
    uint32_t wait; /* the wait's row, if the activity is waiting */
    enum activity activity;
};

/* One thread's timeline. */
struct lane {
    int64_t start_ns, end_ns;
    uint64_t handle; /* its pthread_t */
    bool ends_process;
    uint32_t first_wait, wait_count; /* in order, without overlaps */
    ARRAY(struct span) spans;
};

/* A batch of GPU work. Its length is measured; it starts as early as its submission and the previous batch allow. */
struct batch {
    int64_t start_ns, end_ns, submitted_ns;
    uint32_t thread;
};

/* From `time_ns` on, `active` threads are running or ready to run. */
struct level {
    int64_t time_ns;
    int32_t active;
};

/* An event that passes an object on: a release, or the taking of a lock that others wait for. */
struct handover {
    uint64_t key;
    const struct event *event;
    bool is_used; /* it could wake only one waiter, and has been matched to one */
};

struct schedule {
    const struct profile *profile;
    struct lane *lanes; /* by thread */
    ARRAY(struct wait) waits;
    ARRAY(struct wait_object) objects;
    ARRAY(struct batch) batches;
    ARRAY(struct level) levels;
    ARRAY(struct handover) handovers; /* by key, then time */
};

/* The profile must outlive it. */
struct schedule *schedule_create(const struct profile *profile);
void schedule_destroy(struct schedule *schedule);

/* The number of the lane's spans that start before this time. */
static inline size_t lane_spans_before(const struct lane *lane, int64_t time_ns)
{
    return array_count_up_to(&lane->spans, start_ns, time_ns - 1);
}

/* The thread's last wait that starts before this time, or NULL. */
const struct wait *schedule_wait_before(const struct schedule *schedule, uint32_t thread, int64_t time_ns);

static inline bool wait_is_for_gl(const struct wait *wait)
{
    return wait->kind == WAIT_GPU || wait->kind == WAIT_SWAP;
}

static inline int64_t overlap_ns(int64_t start_ns, int64_t end_ns, int64_t from_ns, int64_t to_ns)
{
    return MAX(0, MIN(end_ns, to_ns) - MAX(start_ns, from_ns));
}

/* wakers.c */

/* Fills `handovers`. */
void wakers_index(struct schedule *schedule);

/* Finds the thread that ended each wait. The part of a condition wait that was spent relocking the mutex becomes a
 * wait of its own. Afterwards the waits are no longer sorted. */
void wakers_match(struct schedule *schedule);

/* Returns the first handover of the wait's object during the wait, and sets `*end` to just past the last. */
struct handover *wakers_during(const struct schedule *schedule, const struct wait *wait, struct handover **end);

/* The latest thread of the process with this id, or NO_THREAD. */
uint32_t thread_with_tid(const struct profile *profile, uint32_t process, uint64_t tid);

/* spans.c */

typedef ARRAY(const struct event *) event_list;

/* Adds the thread's waits that no hook saw, from context switches or samples. Its waits must be last in the array. */
void spans_find_unseen_waits(struct schedule *schedule, uint32_t thread, const event_list *switches,
                             const struct sample *samples, size_t sample_count);
void spans_build(struct schedule *schedule, uint32_t thread, const event_list *switches);
