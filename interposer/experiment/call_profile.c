#include "interposer/experiment/call_profile.h"

#include <sys/resource.h>

#include "common/base/clock.h"
#include "common/gl/call_cost.h"
#include "interposer/experiment/probes.h"

/* The thread's CPU clock costs a system call, so a shorter gap between calls counts as running. */
#define RESOLUTION_NS (NS_PER_MS / 10)

enum { SMALL_DRAW_VERTICES = 32, FEW_DRAWS = 200 };

struct thread_clocks {
    int64_t wall_ns, cpu_ns;
    long sleeps;
};

static struct call_profile {
    struct block_result totals;
    enum activity activity;
    int64_t since_ns, others_at_start_ns;
    struct thread_clocks clocks;
    int open_mappings;
    uint64_t waits_since_draw, draws_in_frame;
} the_profile;

static SHIM_THREAD_LOCAL struct call_profile *profile;

static struct thread_clocks read_thread_clocks(int64_t now)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (struct thread_clocks){now, clock_thread_cpu_ns(), usage.ru_nvcsw};
}

static int64_t other_threads_ns(void)
{
    return clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - clock_thread_cpu_ns();
}

void call_profile_start(void)
{
    int64_t now = clock_now_ns();
    the_profile = (struct call_profile){
        .since_ns = now, .clocks = read_thread_clocks(now), .others_at_start_ns = other_threads_ns()};
    profile = &the_profile;
}

/* Returns how much of the gap the thread slept. Time for which it was only preempted counts as its own work. */
static int64_t time_asleep(int64_t now, int64_t gap)
{
    struct thread_clocks before = profile->clocks, after = profile->clocks = read_thread_clocks(now);
    int64_t off = (after.wall_ns - before.wall_ns) - (after.cpu_ns - before.cpu_ns);
    return after.sleeps == before.sleeps || off < 0 ? 0 : off < gap ? off : gap;
}

static enum activity switch_to(enum activity next)
{
    enum activity last = profile->activity;
    int64_t now = clock_now_ns(), gap = now - profile->since_ns;
    int64_t asleep = last == ACTIVITY_OWN && gap > RESOLUTION_NS ? time_asleep(now, gap) : 0;
    profile->totals.spent_ns[ACTIVITY_ASLEEP] += asleep;
    /* What the program does while it has a buffer mapped for writing is mostly to fill it. */
    profile->totals.spent_ns[last == ACTIVITY_OWN && profile->open_mappings ? ACTIVITY_UPLOADS : last] += gap - asleep;
    if (next == ACTIVITY_OWN && now - profile->clocks.wall_ns > RESOLUTION_NS)
        profile->clocks = read_thread_clocks(now);
    profile->totals.waits += next == ACTIVITY_WAITS && last == ACTIVITY_OWN;
    profile->waits_since_draw += next == ACTIVITY_WAITS && last == ACTIVITY_OWN;
    profile->activity = next;
    profile->since_ns = now;
    return last;
}

enum activity call_profile_switch(enum activity next)
{
    if (!profile)
        return ACTIVITY_OWN;
    bool begins_to_wait = profile->activity == ACTIVITY_OWN && (next == ACTIVITY_WAITS || next == ACTIVITY_SWAP);
    if (!begins_to_wait || !block_has(PROBE_DRAIN) || !context_is_ready(current_context) ||
        !block_may_wait(current_context))
        return switch_to(next);
    switch_to(ACTIVITY_DRAINING);
    current_context->gl.Finish();
    switch_to(next);
    return ACTIVITY_OWN;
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

static void count_open_mappings(const struct gl_call *call, enum activity activity)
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
    if (profile && block_may_wait(context))
        context->gl.Finish();
    call_profile_switch(activity);
    return outer;
}

void call_profile_end_alone(struct context *context, enum activity outer)
{
    if (profile && block_may_wait(context))
        context->gl.Finish();
    call_profile_switch(outer);
}

/* Repeating a small draw costs many times what the draw does, all of it in changes of state. In a frame with many
 * draws, the noise of that would hide how much of the calls' time is vertex work. */
static void set_small_draw_aside(const struct gl_call *call, int64_t ns)
{
    int64_t vertices = gl_call_find(call, ROLE_DRAW_COUNT) < 0 ? gl_call_get(call, ROLE_COUNT, INT32_MAX) : INT32_MAX;
    if (++profile->draws_in_frame <= FEW_DRAWS || vertices * gl_call_get(call, ROLE_INSTANCES, 1) > SMALL_DRAW_VERTICES)
        return;
    profile->totals.spent_ns[ACTIVITY_CALLS] -= ns;
    profile->totals.spent_ns[ACTIVITY_SMALL_DRAWS] += ns;
}

void call_profile_call(struct context *context, struct gl_call *call, const struct hook *chain)
{
    enum activity activity = activity_of(call);
    bool runs_alone = activity == ACTIVITY_UNREACHED;
    enum activity outer = runs_alone ? call_profile_begin_alone(context, activity) : call_profile_switch(activity);
    int64_t calls_before_ns = profile ? profile->totals.spent_ns[ACTIVITY_CALLS] : 0;
    forward(context, call, chain);
    if (runs_alone)
        call_profile_end_alone(context, outer);
    else
        call_profile_switch(outer);
    if (!profile)
        return;
    count_open_mappings(call, activity);
    profile->totals.calls++;
    if (gl_call_command(call)->flags & COMMAND_DRAW) {
        profile->totals.mid_frame_waits += profile->waits_since_draw;
        profile->waits_since_draw = 0;
        if (block_has(PROBE_REPEAT) && !block_has(PROBE_DRAIN))
            set_small_draw_aside(call, profile->totals.spent_ns[ACTIVITY_CALLS] - calls_before_ns);
    }
}

void call_profile_end_frame(void)
{
    if (profile)
        profile->waits_since_draw = profile->draws_in_frame = profile->open_mappings = 0;
}

void call_profile_stop(struct block_result *result)
{
    if (!profile)
        return;
    memcpy(result->spent_ns, profile->totals.spent_ns, sizeof result->spent_ns);
    result->calls = profile->totals.calls;
    result->waits = profile->totals.waits;
    result->mid_frame_waits = profile->totals.mid_frame_waits;
    result->other_threads_ns = other_threads_ns() - profile->others_at_start_ns;
    profile = NULL;
}
