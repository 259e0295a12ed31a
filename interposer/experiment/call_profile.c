#include "interposer/experiment/call_profile.h"

#include <sys/resource.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/gl/call_cost.h"
#include "interposer/counters.h"
#include "interposer/experiment/probes.h"
#include "interposer/timing/frames.h"

/* The thread's CPU clock costs a system call, so a shorter gap between calls counts as running. */
#define RESOLUTION_NS (NS_PER_MS / 10)

enum { SMALL_DRAW_VERTICES = 32, FEW_DRAWS = 200, MAX_THREADS = 64 };

/* The first ones are the nanoseconds of each activity. */
enum total { TOTAL_CALLS = ACTIVITY_COUNT, TOTAL_WAITS, TOTAL_MID_FRAME_WAITS, TOTAL_COUNT };

/* In each block, a thread takes one of these and adds to it. The thread that ends frames takes the differences. */
static struct thread_totals {
    uint64_t sums[TOTAL_COUNT], at_start[TOTAL_COUNT];
    uint32_t tid;
} threads[MAX_THREADS];
static uint32_t threads_taken, block_serial;
static int64_t others_at_start_ns;

struct thread_clocks {
    int64_t wall_ns, cpu_ns;
    long sleeps;
};

struct call_profile {
    uint32_t block_serial;
    struct thread_totals *totals; /* NULL if there were too many threads */
    enum activity activity;
    int64_t since_ns;
    struct thread_clocks clocks;

    uint64_t frame; /* the rest is about this frame */
    int open_mappings;
    uint64_t waits_since_draw, draws_in_frame;
};

static struct thread_clocks read_thread_clocks(int64_t now)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (struct thread_clocks){now, clock_thread_cpu_ns(), usage.ru_nvcsw};
}

static void join_block(struct call_profile *profile, uint32_t serial)
{
    int64_t now = clock_now_ns();
    uint32_t index = __atomic_fetch_add(&threads_taken, 1, __ATOMIC_RELAXED);
    *profile = (struct call_profile){serial, index < MAX_THREADS ? &threads[index] : NULL, .since_ns = now,
                                     .clocks = read_thread_clocks(now)};
    if (profile->totals)
        __atomic_store_n(&profile->totals->tid, gettid(), __ATOMIC_RELAXED);
}

/* This thread's profile, or NULL if the running block wants none. It runs through the untimed frames too, so that the
 * time of a thread that is between two calls when the timing starts is not lost. */
static struct call_profile *own_profile(void)
{
    static SHIM_THREAD_LOCAL struct call_profile profile;
    if (!block_has(PROBE_PROFILE))
        return NULL;
    uint32_t serial = __atomic_load_n(&block_serial, __ATOMIC_ACQUIRE);
    if (profile.block_serial != serial)
        join_block(&profile, serial);
    if (profile.frame != frames_current()) {
        profile.frame = frames_current();
        profile.waits_since_draw = profile.draws_in_frame = profile.open_mappings = 0;
    }
    return profile.totals ? &profile : NULL;
}

static void add(struct call_profile *profile, int total, int64_t amount)
{
    counter_add(&profile->totals->sums[total], (uint64_t)amount);
}

static int64_t other_threads_ns(void)
{
    return clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_thread_cpu_ns();
}

/* Returns how much of the gap the thread slept. Time for which it was only preempted counts as its own work. */
static int64_t time_asleep(struct call_profile *profile, int64_t now, int64_t gap)
{
    struct thread_clocks before = profile->clocks, after = profile->clocks = read_thread_clocks(now);
    int64_t off = (after.wall_ns - before.wall_ns) - (after.cpu_ns - before.cpu_ns);
    return after.sleeps == before.sleeps || off < 0 ? 0 : off < gap ? off : gap;
}

static enum activity switch_to(struct call_profile *profile, enum activity next)
{
    enum activity last = profile->activity;
    int64_t now = clock_now_ns(), gap = now - profile->since_ns;
    /* A driver may wait for earlier drawing inside any call. While draining, that is told from the call's own work. */
    bool may_sleep = last == ACTIVITY_OWN || (last == ACTIVITY_CALLS && block_has(PROBE_DRAIN));
    int64_t asleep = may_sleep && gap > RESOLUTION_NS ? time_asleep(profile, now, gap) : 0;
    add(profile, last == ACTIVITY_OWN ? ACTIVITY_ASLEEP : ACTIVITY_DRAINING, asleep);
    /* What the program does while it has a buffer mapped for writing is mostly to fill it. */
    add(profile, last == ACTIVITY_OWN && profile->open_mappings ? ACTIVITY_UPLOADS : last, gap - asleep);
    if (next == ACTIVITY_OWN && now - profile->clocks.wall_ns > RESOLUTION_NS)
        profile->clocks = read_thread_clocks(now);
    if (next == ACTIVITY_WAITS && last == ACTIVITY_OWN) {
        add(profile, TOTAL_WAITS, 1);
        profile->waits_since_draw++;
    }
    profile->activity = next;
    profile->since_ns = now;
    return last;
}

/* With PROBE_DRAIN, waits for the drawing so far, if the thread is in its own code. */
static void drain(struct call_profile *profile)
{
    if (profile->activity != ACTIVITY_OWN || !block_has(PROBE_DRAIN) || !context_is_ready(current_context) ||
        !block_may_wait(current_context))
        return;
    switch_to(profile, ACTIVITY_DRAINING);
    current_context->gl.Finish();
    switch_to(profile, ACTIVITY_OWN);
}

enum activity call_profile_switch(enum activity next)
{
    struct call_profile *profile = own_profile();
    if (!profile)
        return ACTIVITY_OWN;
    if (next == ACTIVITY_WAITS || next == ACTIVITY_SWAP)
        drain(profile);
    return switch_to(profile, next);
}

static enum activity activity_of(const struct gl_call *call)
{
    switch (call_cost_kind(call)) {
    case COST_COMPILE:
        return ACTIVITY_COMPILES;
    case COST_UPLOAD:
        return ACTIVITY_UPLOADS;
    case COST_READ_BACK:
    case COST_WAIT:
        return ACTIVITY_WAITS;
    case COST_COPY:
    case COST_COMPUTE:
        return ACTIVITY_UNREACHED;
    default:
        return ACTIVITY_CALLS;
    }
}

static void count_open_mappings(struct call_profile *profile, const struct gl_call *call, enum activity activity)
{
    enum gl_command_id id = gl_call_canonical(call);
    bool maps =
        id == CMD_glMapBufferOES || (id == CMD_glMapBufferRange && !(call->args[3].u & GL_MAP_PERSISTENT_BIT_EXT));
    profile->open_mappings += maps && activity == ACTIVITY_UPLOADS && call->result.u;
    profile->open_mappings -= id == CMD_glUnmapBuffer && profile->open_mappings > 0;
}

enum activity call_profile_begin_alone(struct context *context, enum activity activity)
{
    /* The earlier work would otherwise have been waited for in the swap. */
    enum activity outer = call_profile_switch(block_has(PROBE_DRAIN) ? ACTIVITY_DRAINING : ACTIVITY_SWAP);
    if (own_profile() && block_may_wait(context))
        context->gl.Finish();
    call_profile_switch(activity);
    return outer;
}

void call_profile_end_alone(struct context *context, enum activity outer)
{
    if (own_profile() && block_may_wait(context))
        context->gl.Finish();
    call_profile_switch(outer);
}

/* Repeating a small draw costs many times what the draw does, all of it in changes of state. In a frame with many
 * draws, the noise of that would hide how much of the calls' time is vertex work. */
static void set_small_draw_aside(struct call_profile *profile, const struct gl_call *call, int64_t ns)
{
    int64_t vertices = gl_call_find(call, ROLE_DRAW_COUNT) < 0 ? gl_call_get(call, ROLE_COUNT, INT32_MAX) : INT32_MAX;
    if (++profile->draws_in_frame <= FEW_DRAWS || vertices * gl_call_get(call, ROLE_INSTANCES, 1) > SMALL_DRAW_VERTICES)
        return;
    add(profile, ACTIVITY_CALLS, -ns);
    add(profile, ACTIVITY_SMALL_DRAWS, ns);
}

void call_profile_call(struct context *context, struct gl_call *call, const struct hook *chain)
{
    struct call_profile *profile = own_profile();
    if (!profile) {
        forward(context, call, chain);
        return;
    }
    enum gl_command_id id = gl_call_canonical(call);
    if (id == CMD_glFlush || id == CMD_glFenceSync)
        drain(profile);
    enum activity activity = activity_of(call);
    bool runs_alone = activity == ACTIVITY_UNREACHED;
    enum activity outer = runs_alone ? call_profile_begin_alone(context, activity) : call_profile_switch(activity);
    const uint64_t *calls_ns = &profile->totals->sums[ACTIVITY_CALLS];
    uint64_t calls_before_ns = __atomic_load_n(calls_ns, __ATOMIC_RELAXED);
    forward(context, call, chain);
    if (runs_alone)
        call_profile_end_alone(context, outer);
    else
        call_profile_switch(outer);
    if (!own_profile())
        return;
    count_open_mappings(profile, call, activity);
    add(profile, TOTAL_CALLS, 1);
    if (gl_call_command(call)->flags & COMMAND_DRAW) {
        add(profile, TOTAL_MID_FRAME_WAITS, (int64_t)profile->waits_since_draw);
        profile->waits_since_draw = 0;
        if (block_has(PROBE_REPEAT) && !block_has(PROBE_DRAIN))
            set_small_draw_aside(profile, call,
                                 (int64_t)(__atomic_load_n(calls_ns, __ATOMIC_RELAXED) - calls_before_ns));
    }
}

void call_profile_reset(void)
{
    __atomic_store_n(&threads_taken, 0, __ATOMIC_RELAXED);
    __atomic_fetch_add(&block_serial, 1, __ATOMIC_RELEASE);
}

void call_profile_start(void)
{
    struct call_profile *profile = own_profile();
    if (profile)
        switch_to(profile, profile->activity);
    for (struct thread_totals *thread = threads; thread < threads + MAX_THREADS; thread++)
        for (int total = 0; total < TOTAL_COUNT; total++)
            thread->at_start[total] = __atomic_load_n(&thread->sums[total], __ATOMIC_RELAXED);
    others_at_start_ns = other_threads_ns();
}

static int64_t since_start(const struct thread_totals *thread, int total)
{
    return (int64_t)(__atomic_load_n(&thread->sums[total], __ATOMIC_RELAXED) - thread->at_start[total]);
}

void call_profile_stop(struct block_result *result)
{
    const struct call_profile *profile = own_profile();
    int64_t most_own_ns = -1;
    for (const struct thread_totals *thread = threads; profile && thread < threads + MAX_THREADS; thread++) {
        bool ends_frames = thread == profile->totals;
        if (!ends_frames && since_start(thread, TOTAL_CALLS) == 0)
            continue;
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
            (ends_frames ? result->spent_ns : result->others_spent_ns)[activity] += since_start(thread, activity);
        result->calls += since_start(thread, TOTAL_CALLS);
        result->waits += since_start(thread, TOTAL_WAITS);
        result->mid_frame_waits += since_start(thread, TOTAL_MID_FRAME_WAITS);
        result->gl_threads++;
        if (since_start(thread, ACTIVITY_OWN) > most_own_ns) {
            most_own_ns = since_start(thread, ACTIVITY_OWN);
            result->busiest_tid = __atomic_load_n(&thread->tid, __ATOMIC_RELAXED);
        }
    }
    result->other_threads_ns = other_threads_ns() - others_at_start_ns;
}
