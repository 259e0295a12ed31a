/* libglspy-timer.so: samples by a timer on each thread's CPU clock, where perf events are refused. */
#include "common/guest/sandbox.h"
#include "profiler/runtime/timer/timer.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static TRACE_THREAD_LOCAL struct {
    timer_t timer;
    bool has_timer;
} own;

static atomic_bool can_sample;
static char our_timers; /* its address is the signal value that identifies our timers */

static void read_registers(const mcontext_t *machine, struct registers *registers)
{
#if defined(__x86_64__)
    static const int places[REGISTER_COUNT] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                               REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                               REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (int i = 0; i < REGISTER_COUNT; i++)
        registers->values[i] = machine->gregs[places[i]];
#elif defined(__aarch64__)
    memcpy(registers->values, machine->regs, sizeof machine->regs);
    registers->values[REGISTER_SP] = machine->sp;
    registers->values[REGISTER_PC] = machine->pc;
#else
    (void)machine;
    *registers = (struct registers){0};
#endif
}

static bool take_sample(const siginfo_t *info, const ucontext_t *context)
{
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &our_timers)
        return false;
    if (trace->paused || trace->timer_rests)
        return true;
    struct registers registers;
    /* The kernel looks at CPU timers only at its ticks, so one signal stands for several periods. */
    struct trace_event event = {.type = EVENT_SAMPLE, .time_ns = clock_now_ns(), .other = 1 + info->si_overrun};
    read_registers(&context->uc_mcontext, &registers);
    trace_name_thread(&event);
    trace_write_stack(event, &registers);
    return true;
}

static void start_timer(void)
{
    if (!can_sample)
        return;
    int saved_errno = errno;
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL, .sigev_value.sival_ptr = &our_timers};
    event._sigev_un._tid = gettid();
    struct timespec period = {trace->period_ns / NS_PER_SECOND, trace->period_ns % NS_PER_SECOND};
    own.has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &own.timer) == 0;
    if (own.has_timer)
        timer_settime(own.timer, 0, &(struct itimerspec){period, period}, NULL);
    else if (errno == EPERM || errno == ENOSYS)
        sandbox_note_refusal(CALL_timer_create);
    else
        trace->dropped_events++;
    errno = saved_errno;
}

/* A forked child inherits no timers. */
static void start_in_child(void)
{
    maps_reset_in_child();
    start_timer();
}

static void before_sandbox(bool (*will_allow)(enum system_call call))
{
    if (!will_allow(CALL_openat))
        maps_send_late();
    /* If the filter forbids sigreturn, a running timer would kill the program when its handler returned. */
    if (!will_allow(CALL_rt_sigreturn) && atomic_exchange(&can_sample, false)) {
        signals_discard();
        sandbox_note_refusal(CALL_rt_sigreturn);
    }
}

static void start_once(void)
{
    can_sample = SANDBOX_ALLOWS(rt_sigaction, SAMPLE_SIGNAL) && SANDBOX_ALLOWS(rt_sigreturn, 0);
    if (can_sample)
        signals_take_over(take_sample);
    if (&glspy_sandbox)
        glspy_sandbox.watch(before_sandbox);
    maps_send();
    pthread_atfork(NULL, NULL, start_in_child);
}

static void start_process(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

uint64_t thread_creating(void)
{
    start_process();
    return signals_seem_blocked();
}

void thread_started(uint64_t token)
{
    if (can_sample && SANDBOX_ALLOWS(rt_sigprocmask, SIG_UNBLOCK))
        signals_unblock(token);
    start_timer();
}

void thread_ending(void)
{
    if (own.has_timer)
        timer_delete(own.timer);
    own.has_timer = false;
}

__attribute__((constructor)) static void start(void)
{
    if (!trace_open())
        return;
    thread_adopt(NULL);
    thread_started(thread_creating());
}
