#include "interposer/timing/thread_time.h"

#include "interposer/timing/timeline.h"

static int64_t span_start_ns;

static SHIM_THREAD_LOCAL struct {
    int64_t wall_ns, cpu_ns; /* the latest reading of both clocks */
    bool lacks_cpu_clock;
    int waits, suspensions;                  /* how many the thread is inside */
    int64_t span_start_ns, wait_ns, idle_ns; /* the span that it last saw, and its parts of that */
} self;

/* Adds the time off the processor since the last reading to what the thread is doing now, and returns that time. */
static int64_t account_until(int64_t now_ns)
{
    int64_t start_ns = __atomic_load_n(&span_start_ns, __ATOMIC_RELAXED);
    if (self.span_start_ns != start_ns) {
        self.span_start_ns = start_ns;
        self.wait_ns = self.idle_ns = 0;
    }
    if (now_ns - self.wall_ns < THREAD_TIME_RESOLUTION_NS)
        return 0;
    int64_t cpu_ns = clock_thread_cpu_ns();
    int64_t off_ns = MIN((now_ns - self.wall_ns) - (cpu_ns - self.cpu_ns), now_ns - start_ns);
    self.lacks_cpu_clock = cpu_ns >= now_ns; /* The guard on a forbidden clock gives the wall clock instead. */
    self.wall_ns = now_ns;
    self.cpu_ns = cpu_ns;
    if (!self.suspensions)
        *(self.waits ? &self.wait_ns : &self.idle_ns) += off_ns;
    return off_ns;
}

/* A busy kernel likes to switch threads just as the CPU clock is read. That delay is kept outside the bracket. */
static int64_t enter(int *depth)
{
    int64_t now_ns = clock_now_ns();
    account_until(now_ns);
    if (self.wall_ns == now_ns) {
        now_ns = clock_now_ns();
        account_until(now_ns);
    }
    ++*depth;
    return now_ns;
}

static int64_t leave(int *depth)
{
    int64_t now_ns = clock_now_ns();
    account_until(now_ns);
    --*depth;
    return now_ns;
}

int64_t wait_begin(void)
{
    return enter(&self.waits);
}

void wait_end(enum wait_kind kind, int64_t start_ns)
{
    int64_t now_ns = leave(&self.waits);
    timeline_add_wait(kind, now_ns, now_ns - start_ns);
}

void possible_wait_end(int64_t start_ns)
{
    int64_t now_ns = clock_now_ns(), off_ns = account_until(now_ns);
    self.waits--;
    timeline_add_wait(WAIT_GPU, now_ns, MIN(off_ns, now_ns - start_ns));
}

int64_t thread_time_suspend(void)
{
    return enter(&self.suspensions);
}

int64_t thread_time_resume(void)
{
    return leave(&self.suspensions);
}

struct thread_time thread_time_restart(int64_t now_ns)
{
    account_until(now_ns);
    __atomic_store_n(&span_start_ns, now_ns, __ATOMIC_RELAXED);
    return (struct thread_time){!self.lacks_cpu_clock, now_ns - self.span_start_ns, MAX(self.wait_ns, 0),
                                MAX(self.idle_ns, 0)};
}
